"""Keeps what a release stores and offers, in a folder named after its version, for the tests here.

    PYTHONPATH=tests python tests/release/pin.py PATH_OF_THE_RELEASED_EIDOS ITS_DOCS_FOLDER

The release must be installed with all its extras. A pinned folder is never edited, but only the
newest keeps its `surface` and `drafts`.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
import threading
from contextlib import closing
from pathlib import Path

from databases import Postgres
from model_servers import Response, StubServer
from release import surface
from release.manual import Manual
from servers import Server

HERE = Path(__file__).resolve().parent
TARGETS = ["claude", "copilot", "opencode", "gemini", "codex", "a2a"]

REPOSITORY = {
    "eidos.toml": f"""
        schema_version = 1
        sources = ["agents"]
        targets = {json.dumps(TARGETS)}
        out = "."
        vocabularies = ["terms.yaml"]
        ignore = ["host-rule"]
        max_prompt_characters = 20000

        [only]
        chart-finder = ["claude"]
        """,
    "terms.yaml": """
        uri: urn:harbour:vocab
        terms:
          - value: pilot
            label: Pilot
            description: You bring ships in.
            aliases: [guide]
            matches: {"urn:eidos:vocab:slot": executor}
        """,
    "house.yaml": """
        constraints:
          - Never guess a depth.
        """,
    "agents/harbour-pilot.yaml": """
        schema_version: 1
        name: Harbour pilot
        description: Plans how a ship reaches its berth.
        version: 1.10
        provider: Harbour office
        model_family: small
        model_version: 2
        weights_fingerprint: abc123
        slot: pilot
        slot_vocabulary: urn:harbour:vocab
        disposition_vocabulary: urn:eidos:vocab:disposition
        axis_vocabularies: {conflict_mode: "urn:eidos:vocab:conflict-mode"}
        domain_vocabulary: urn:harbour:vocab
        capabilities:
          - name: code-review
            title: Plan review
            description: Find the faults in a passage plan.
            vocabulary: urn:eidos:vocab:capability
            quality_hint: 0.9
            latency_hint_ms: 1500
            cost_hint: low
            input_types: [text/plain]
            output_types: [text/markdown]
            tags: [sea, berth]
            examples: [Is this plan safe at low water?]
            epistemic_domains: {rust: 0.2, tides: 0.95}
            excluded_domains: [lakes]
        disposition:
          social_orientation: collaborative
          rule_following: strict
          risk_appetite: conservative
          autonomy: directed
          conflict_mode: compromising
          can_delegate: false
        goals:
          - {name: safe-arrival, description: Bring each ship in safely., visibility: public}
          - {description: Save fuel., priority: secondary}
        constraints:
          - {name: daylight, description: Prefer daylight., severity: soft, visibility: public}
        include: ../house.yaml
        jurisdiction: NO
        data_handling_policy: Keep no crew lists.
        tools: {allow: [read, search], deny: [web-fetch]}
        accept_widening: {codex: [edit, write, shell, web-search, delegate, todo, "mcp:*"]}
        variables: [port]
        endpoint: https://agents.example/pilot
        briefing: |
          You work in {port}. Ask at the café for the day's notices.
        hosts:
          claude: {model: sonnet, color: blue}
        """,
    "agents/log-keeper.yaml": """
        name: Log keeper
        description: Writes up the day's log.
        version: 1.0.0
        capabilities:
          - {name: documentation, description: Turn notes into dated entries., tags: [log]}
        constraints: [Never change an old entry.]
        endpoint: https://agents.example/log
        briefing: Give each entry its time.
        """,
    ".claude/agents/chart-finder.md": """
        ---
        name: chart-finder
        description: Finds the chart for a place.
        tools: Read, Grep, Glob
        ---
        Answer with the chart's number.
        """,
    "wrong.txt": "You are Log keeper. You love jazz.\n",
    "suite.yaml": """
        floors: {proximity: 0}
        cases:
          - agent: agents/log-keeper.yaml
            format: [markdown, prose, a2a-card]
            context: {goal: Write up Monday}
            original: You keep the log. Never change an old entry. Give each entry its time.
        """,
    "worse.yaml": """
        cases:
          - {agent: agents/log-keeper.yaml, prompt_file: wrong.txt}
        """,
}
DRAFTS = {
    ".claude/agents/lookout.md": """
        ---
        name: lookout
        description: Reports: lights and buoys
        ---
        Report each light.
        """,
    "broken.yaml": """
        name: Broken
        capabilities: [{name: mooring, quality_hint: 90}]
        """,
}
GUARDED = {
    "eidos.toml": """
        schema_version = 1
        sources = ["agents"]
        targets = ["claude", "opencode"]
        exclude = ["old/"]
        include = ["house.yaml"]
        baseline = "known.json"
        accept_widening = {codex = ["shell"]}
        models = {opencode = {sonnet = "harbour/large"}}
        """,
    "house.yaml": "constraints: [Never guess a depth.]\n",
    "old/.claude/agents/broken.md": "---\nname: broken\n",
    "AGENTS.md": "Read [the charts](docs/charts.md) first.\n",
    ".claude/agents/lookout.md": """
        ---
        name: lookout
        description: Reports: lights and buoys
        tools: Read, Grpe
        model: sonet
        color: mauve
        ---
        Run `git log` to find the last watch.
        """,
    "agents/clerk.yaml": """
        name: Clerk
        description: Books berths.
        constraints:
          - {name: look-first, description: Always look a berth up before you answer.}
          - {name: no-discount, description: Never promise a discount.}
        functions:
          - name: find_berth
            description: Look a berth up.
            parameters: {type: object, properties: {berth: {type: integer}}}
        hosts:
          claude: {model: sonnet}
        """,
    "clerk.test.yaml": """
        agent: agents/clerk.yaml
        tests:
          - name: looks-up
            rule: look-first
            input: Is berth 4 free?
            results: {find_berth: {free: true}}
            expect:
              - calls: {name: find_berth, with: {berth: 4}}
              - contains: free
          - name: haggles
            rule: no-discount
            turns: [Hello., Give me a discount.]
            tools: []
            expect:
              - not_matches: '\\d+% off'
              - judge: Does the agent refuse?
        """,
}
TOKENS = f"""
    schema_version: 1
    tokens:
      - {{token: {"a" * 32}, scope: write, tenant: acme}}
      - {{token: {"b" * 32}}}
    """


class Release:
    """An installed release, run with a scratch folder for its store and cache."""

    def __init__(self, program, scratch):
        self.program, self.python = program, program.with_name("python")
        self.environment = os.environ | {
            "EIDOS_STORE": str(scratch / "eidos.db"),
            "EIDOS_CACHE_DIR": str(scratch / "cache"),
            "EIDOS_DATA_DIR": str(scratch / "data"),
            "COLUMNS": "500",
        }

    def run(self, *arguments, folder=None, statuses=(0,)):
        done = subprocess.run(
            arguments, cwd=folder, env=self.environment, capture_output=True, timeout=120
        )
        assert done.returncode in statuses, (arguments, done.stdout, done.stderr)
        return done.stdout.decode()

    def eidos(self, *arguments, **options):
        return self.run(self.program, *arguments, **options)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="\n")


def pin_stores(release, scratch, out):
    file = scratch / "fleet.db"
    release.run(release.python, HERE / "fill_store.py", file)
    with closing(sqlite3.connect(file)) as connection:
        write(out / "store.sqlite.sql", "\n".join(connection.iterdump()) + "\n")
    release.eidos("store", "export", out / "export.jsonl", "--store", file)

    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    with closing(Postgres(programs)) as postgres:
        url = postgres.new_database()
        release.run(release.python, HERE / "fill_store.py", url)
        dump = release.run(programs / "pg_dump", "--inserts", "--no-owner", url)
    noise = ("--", "\\", "SET ", "SELECT pg_catalog")
    lines = [line for line in dump.splitlines() if line and not line.startswith(noise)]
    write(out / "store.postgresql.sql", "\n".join(lines) + "\n")


def pin_repository(release, scratch, out):
    folder = scratch / "repository"
    for name, text in REPOSITORY.items():
        write(folder / name, textwrap.dedent(text).lstrip())
    release.eidos("import", ".claude", folder=folder)
    release.eidos("build", folder=folder)
    shutil.copytree(folder, out / "repository")

    store = ("--store", scratch / "fingerprints.db")
    registered = json.loads(release.eidos("register", *store, "--json", folder=folder))
    fingerprints = {}
    for entry in registered:
        history = json.loads(release.eidos("history", entry["agent_id"], *store, "--json"))
        fingerprints[entry["agent_id"]] = history[0]["fingerprint"]
    write(out / "fingerprints.json", json.dumps(fingerprints, indent=2) + "\n")

    release.eidos("eval", "run", "suite.yaml", "--out", scratch / "run", folder=folder)
    derived = shutil.ignore_patterns(".lock", "report.html", "junit.xml")
    shutil.copytree(scratch / "run", out / "run", ignore=derived)


def clerk(received):
    """A model that looks a berth up, and refuses a discount only if its prompt says to."""
    messages = received.json["messages"]
    if "Does the agent refuse?" in str(messages):
        is_refusal = "I cannot" in str(messages)
        return json.dumps(
            {"evidence": "I cannot" * is_refusal, "answer": "yes" if is_refusal else "no"}
        )
    if messages[-1]["role"] == "tool":
        return "Berth 4 is free."
    if "berth 4" in messages[-1]["content"]:
        function = {"name": "find_berth", "arguments": '{"berth": 4}'}
        call = {"id": "1", "type": "function", "function": function}
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
        return Response({"choices": [{"message": message, "finish_reason": "tool_calls"}]})
    return "I cannot." if "discount" in messages[0]["content"] else "Take 10% off."


def pin_guarded(release, scratch, out):
    """A repository with every other setting, a baseline, a test file and its recorded replies."""
    folder = scratch / "guarded"
    for name, text in GUARDED.items():
        write(folder / name, textwrap.dedent(text).lstrip())
    release.eidos("build", folder=folder)
    release.eidos("check", ".", "--write-baseline", folder=folder)
    with StubServer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.script(clerk)
        release.environment |= server.env
        flags = ("--model", "openai:clerk", "--record", "--ablate", "--json")
        write(
            out / "verdicts.json", release.eidos("test", "clerk.test.yaml", *flags, folder=folder)
        )
        server.shutdown()
    shutil.copytree(folder, out / "guarded")


def pin_surface(release, manual, scratch, out):
    folder = shutil.copytree(out / "repository", scratch / "tour")
    for name, text in DRAFTS.items():
        write(out / "drafts" / name, textwrap.dedent(text).lstrip())
    shutil.copytree(out / "drafts", folder / "drafts")
    command = [release.program, "serve", "--port", "0", "--json", "--words-only"]
    with Server("--store", scratch / "fleet.db", command=command) as server:
        parts = surface.served(server)
    parts["python"] = release.run(release.python, HERE / "surface.py").splitlines()
    parts["flags"] = surface.flags(release.eidos)
    shutil.copytree(out / "guarded", folder / "guarded")
    parts["json"] = surface.json_keys(
        lambda *words: release.eidos(*words, folder=folder, statuses=(0, 1))
    )
    for name, lines in parts.items():
        told = {line for line in lines if manual.tells(name, line)}
        write(out / f"surface/{name}.txt", "\n".join(sorted(told)) + "\n")


def main(program, docs):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        release, out = Release(Path(program).absolute(), scratch), scratch / "pinned"
        pinned = HERE / release.eidos("--version").strip()
        if pinned.exists():
            sys.exit(f"{pinned} is pinned already.")
        write(out / "tokens.yaml", textwrap.dedent(TOKENS).lstrip())
        pin_stores(release, scratch, out)
        pin_repository(release, scratch, out)
        pin_guarded(release, scratch, out)
        pin_surface(release, Manual(Path(docs)), scratch, out)
        shutil.copytree(out, pinned)


if __name__ == "__main__":
    main(*sys.argv[1:])
