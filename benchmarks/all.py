"""Every benchmark in turn, each beside its peer or floor.

Those that need a corpus, PostgreSQL or a peer's own environment run when that is given.
"""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="holds claude/, labels/ and routing/")
    parser.add_argument("--postgres", type=Path, help="the folder that holds initdb and pg_ctl")
    parser.add_argument("--mlflow", type=Path, help="the Python of an environment with MLflow")
    parser.add_argument("--scratch", type=Path, help="where rulesync may be installed")
    parser.add_argument("--clones", type=Path, help="holds the repositories, with their history")
    parser.add_argument("--linters", type=Path, help="the folder that holds skillsaw and agnix")
    parser.add_argument("--release", type=Path, help="the folder that holds the eidos of 0.2.0")
    given = parser.parse_args()
    routing = given.corpus and given.corpus / "routing"
    tools = given.corpus and given.corpus / "labels/tools.tsv"
    peers = ["--peers", given.linters] if given.linters else []
    beside = ["--repositories", given.clones, "--release", given.release] if given.clones else []
    benchmarks = {
        "core": [],
        "check": [*beside, *peers],
        "check_precision": [given.clones, *peers],
        "check_tools": [tools, given.clones],
        "review": [],
        "review_gate": ["--edits", Path(__file__).with_name("labels") / "edits.jsonl"],
        "guards": [],
        "testing": [],
        "adopt": [],
        "enrichment": [],
        "verification": [],
        "evals": [],
        "routing": [routing],
        "fleet_registry": [given.mlflow],
        "fleet_scale": [routing, *(["--postgres", given.postgres] if given.postgres else [])],
        "convert": [given.corpus, given.scratch],
        "serving": [],
        "failover": [],
    }
    failed = False
    for name, arguments in benchmarks.items():
        print(f"\n=== {name}", flush=True)
        if None in arguments:
            print("Left out: see --help for what it needs.")
            continue
        command = [sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments]
        failed |= subprocess.run(command, timeout=3600).returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
