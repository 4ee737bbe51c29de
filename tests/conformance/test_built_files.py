"""Built files in the real hosts: each loads, keeps its prompt, and has no unreported tool."""

import re
import shutil
from pathlib import Path

import pytest
from conformance.observing import observe_with_any_model
from conformance.policies import IS_FULL, SERVERS, build, faults, generated, single
from conformance.programs import NEWEST, PROGRAMS
from host_rights import NEUTRAL

import eidos

pytestmark = [pytest.mark.parametrize("host", PROGRAMS), pytest.mark.timeout(1800)]

PER_PROJECT = 45  # Copilot CLI takes longer for each agent, the more of them a project has.

# For each host, the key of its table that maps the neutral tools, and a pattern for an entry there.
_LINE = r"(?m)^  [\w-]+: (.*)$"
TABLES = {
    "opencode": ("abilities", _LINE),
    "gemini": ("abilities", _LINE),
    "copilot": ("common_names", _LINE),
    "codex": ("bundles", r"\], (\[.*?\])"),  # The abilities that go with its shell.
}


def found_in(host, project, policies, rows):
    seen = observe_with_any_model(host, project, rows, SERVERS, thorough=IS_FULL)
    return {name: list(faults(host, name, policies[name], rows[name], seen[name])) for name in rows}


def test_no_policy_gives_an_unreported_tool_or_loses_a_prompt(host, tmp_path):
    chosen = [{}, {"allow": []}, *single(), *generated(250 if IS_FULL else 10)]
    policies, found = {f"agent-{number}": policy for number, policy in enumerate(chosen)}, {}
    for start in range(0, len(chosen), PER_PROJECT):
        some = dict(list(policies.items())[start : start + PER_PROJECT])
        rows = build(host, tmp_path / str(start), some)
        found |= found_in(host, tmp_path / str(start), some, rows)
    print(f"{host}: {len(found)} policies")
    assert len(found) >= 0.8 * len(chosen)  # The others get no tool, and are refused.
    first = {fault: policies[name] for name in reversed(found) for fault in found[name]}
    assert not first, "\n".join(f"{policy} {fault}" for fault, policy in first.items())
    assert NEWEST or all(row["observed"].endswith(PROGRAMS[host].pinned) for row in rows.values())


def test_a_broken_mapping_is_found(host, tmp_path):
    """Each entry of the host's table in turn gets the value of the next."""
    key, pattern = TABLES[host]
    source = shutil.copytree(Path(eidos.__file__).parent, tmp_path / "source" / "eidos")
    table = source / "hosts" / host / "table.yaml"
    text = table.read_text()
    block = re.search(rf"(?m)^{key}:.*\n(?:  .*\n)*", text)
    entries = list(re.compile(pattern).finditer(text, *block.span()))
    values = [entry[1] for entry in entries] + ["[read, search, shell, edit, write]"]
    caught, unbuilt = set(), set()
    numbers = range(len(entries) if IS_FULL else 1)
    for number in numbers:
        entry = entries[number]
        wrong = next(value for value in (*values[number:], *values) if value != entry[1])
        table.write_text(text[: entry.start(1)] + wrong + text[entry.end(1) :])
        policies = {f"agent-{index}": policy for index, policy in enumerate(single(NEUTRAL))}
        project = tmp_path / str(number)
        try:
            rows = build(host, project, policies, source=source.parent)
        except AssertionError as error:
            if "Traceback" in str(error):  # A table that cannot be read proves nothing.
                raise
            unbuilt.add(number)
            continue
        seen = observe_with_any_model(host, project, rows, SERVERS)
        if any(any(faults(host, n, policies[n], rows[n], seen[n])) for n in rows):
            caught.add(number)
    print(f"{host}: {len(caught)} found in the host, {len(unbuilt)} while building")
    assert caught | unbuilt == set(numbers)
