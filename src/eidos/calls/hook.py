"""The hook that a host runs before each call of a tool. Any fault in it refuses the call."""

from __future__ import annotations

import faulthandler
import json
import os
import sys

from eidos.calls.guards import broken_guard

_DEADLINE = 10
"""Seconds. A host lets the call through if its own, longer time runs out."""


def main(record: str, root: str) -> int:
    """Judge the call on standard input. The arguments are the host, and perhaps the agent."""
    faulthandler.dump_traceback_later(_DEADLINE, exit=True)
    host, *agents = sys.argv[1:]
    event = json.loads(sys.stdin.buffer.read())
    agents += (event.get(key) for key in ("agent_type", "agentType"))
    guards = [
        guard
        for guard in json.loads(record)["guards"]
        if "agent" not in guard or guard["names"].get(host, "") in agents
    ]
    tool = event.get("tool_name") or event["toolName"]
    arguments = event.get("tool_input") or event.get("toolArgs") or {}
    if isinstance(arguments, str) and arguments.startswith(("{", '"')):
        arguments = json.loads(arguments)
    if isinstance(arguments, str):
        arguments = {"patch": arguments}
    guard = broken_guard(guards, tool, arguments, root, event.get("cwd") or os.getcwd())
    if guard is None:
        return 0
    reason = f"This call breaks a rule of the project: {guard['rule']} Do not work around that."
    if host == "copilot":  # It would lose the words of an exit status.
        print(json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reason}))
        return 0
    print(reason, file=sys.stderr)
    return 2
