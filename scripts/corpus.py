"""Reads, imports and builds a corpus of real agent files, and fails on any broken promise.

Usage: python scripts/corpus.py FOLDER, where FOLDER has a sub-folder named after each host.
No URL in any file is called.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import eidos
from eidos.hosts.native.writing import descriptor_text
from eidos.hosts.registry import HOSTS, TARGETS
from eidos.project.loading import read_files
from eidos.project.roots import tree_of
from eidos.workspace.sync.building import build
from eidos.workspace.sync.host_files import read_host_file
from eidos.workspace.sync.importing import import_agents

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from host_rights import EVERYTHING, allowed, gained
from samples import assert_valid_card

from eidos.hosts.coding_hosts import CODING_HOSTS

passed: Counter[str] = Counter()
tried: Counter[str] = Counter()
notes: Counter[str] = Counter()


def claim(name, holds, where):
    """Count one case of a promise."""
    tried[name] += 1
    passed[name] += bool(holds)
    if not holds:
        print(f"FAILED {name}: {where}", file=sys.stderr)


def agent_in(path, host):
    """A file's first agent, with no warning shown."""
    return next(read_files([path], host=host)).agents[0].agent


def renders(path, host):
    """Each format renders, and the file's format is detected."""
    file = next(read_files([path]))
    formats = [eidos.AgentPromptContext(format=each) for each in eidos.RenderFormat]
    texts = [
        eidos.render(each.agent, context).content for each in file.agents for context in formats
    ]
    is_detected = {each.host for each in file.agents} == {host}
    claim("files render in every format", texts and all(texts) and is_detected, path)
    with tempfile.TemporaryDirectory() as scratch:
        result = import_agents([path], scratch)
        same = [agent_in(each.path, "eidos") for each in result.agents] == [
            o.agent for o in file.agents
        ]
        claim("files import as equal descriptors", same, path)


def is_accepted(path, host):
    """Whether the host takes the file. For a card, the SDK's strict check says."""
    if host == "a2a":
        return is_valid_card(path)
    problems = next(read_files([path], host=host)).problems
    # Copilot's editor loads a file with one of these, and Copilot CLI does not.
    faults = ("missing-host-key", "bad-host-value") if host == "copilot" else ()
    is_faulty = any(problem.rule in ("loose-front-matter", *faults) for problem in problems)
    return not (read_host_file(path, host, tree_of(path)).source.rejections or is_faulty)


def is_valid_card(path):
    """Whether a2a-sdk takes the card."""
    try:
        assert_valid_card(json.loads(path.read_text("utf-8")))
    except Exception:
        return False
    return True


def round_trip(path, host, root):
    """Import then build changes nothing, and a fresh build reads back the same."""
    copy = root / HOSTS[host].folders[0] / path.name
    copy.parent.mkdir(parents=True)
    shutil.copy(path, copy)
    (descriptor,) = (each.path for each in import_agents([root], root / "agents").agents)
    before = {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}
    result = build([descriptor], [host], root)
    after = {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}
    claim("import then build changes no byte", before == after and not result.failed, path)

    (fresh,) = build([descriptor], [host], root / "empty").files
    is_built = fresh.status == "written"
    is_equal = is_built and agent_in(fresh.path, host) == agent_in(descriptor, "eidos")
    if is_accepted(copy, host):
        claim("accepted files read back equal from an empty folder", is_equal, path)
    else:
        notes[f"{host}: not accepted by the host, {fresh.status}"] += 1
    if read_host_file(copy, host, tree_of(copy)).source.rejections:
        claim("rejected files are not built into an empty folder", not is_built, path)
    if host == "a2a":
        claim("built cards pass a2a-sdk", not fresh.error and is_valid_card(fresh.path), path)
        (again,) = build([fresh.path], [host], root / "again").files
        is_exact = again.path.read_bytes() == fresh.path.read_bytes()
        claim("a card's second round trip is exact", is_exact, path)
        notes["cards read back equal"] += is_equal
    return copy, descriptor


def never_widens(copy, host, descriptor, root):
    """On each other host, a file is refused or allows no more."""
    rights = EVERYTHING if host == "a2a" else allowed(host, copy.read_text("utf-8"))
    for each in build([descriptor], CODING_HOSTS, root / "others").files:
        text = each.path.read_text("utf-8") if each.status == "written" else None
        more = set() if text is None else gained(rights, allowed(each.target, text))
        claim("conversions widen nothing", not more, f"{copy.name} to {each.target}: {more}")
        notes[f"conversions {each.status}"] += 1


def narrows(copy, host, descriptor, root):
    """Taking the shell and the right to write out of a descriptor takes them out of its file."""
    agent, taken = agent_in(descriptor, "eidos"), {"edit", "write", "shell"}
    policy = agent.tools or eidos.ToolPolicy()
    narrower = agent.replace(tools=policy.replace(deny=sorted({*policy.deny, *taken})))
    descriptor.write_text(descriptor_text(narrower), "utf-8")
    was_rejected, old = (
        read_host_file(copy, host, tree_of(copy)).source.rejections,
        copy.read_bytes(),
    )
    (outcome,) = build([descriptor], [host], root).files
    if was_rejected:
        claim("rejected files stay untouched", copy.read_bytes() == old, copy.name)
    elif host == "codex" and (outcome.unaccepted or agent.accept_widening):
        notes["codex: narrowing refused or accepted, since it cannot withhold edit or write"] += 1
    else:
        left = {tool.lstrip("?") for tool in allowed(host, copy.read_text("utf-8"))} & taken
        claim("import, narrow, build narrows", not outcome.error and not left, copy.name)


def main(corpus):
    """Run every promise over every file, and print the counts."""
    for host in HOSTS:
        for path in sorted(file for file in (corpus / host).rglob("*") if file.is_file()):
            renders(path, host)
            if host in TARGETS:
                with tempfile.TemporaryDirectory() as scratch:
                    copy, descriptor = round_trip(path, host, Path(scratch))
                    never_widens(copy, host, descriptor, Path(scratch))
                    if host != "a2a":
                        narrows(copy, host, descriptor, Path(scratch))
    for name, count in tried.items():
        print(f"{passed[name]:>4} of {count:<4} {name}")
    for name, count in sorted(notes.items()):
        print(f"{count:>4} {name}")
    return 0 if tried and passed == tried else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
