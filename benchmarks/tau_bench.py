"""tau-bench's retail tasks (Yao et al. 2024) through `run_tests`, with their own stateful tools.

This imports and runs the tools in the folder that it is given. Scripted agents play each task: one
makes its right calls, and the others get one call wrong or leave one out.
"""

import argparse
import importlib
import json
import sys
import types
from collections import Counter
from functools import cache, partial
from pathlib import Path

from timing import machine, report

from eidos import AgentDescriptor, ChatReply, ToolCall
from eidos.evals import run_tests

READING = ("find_", "get_", "list_", "calculate", "think", "transfer_")


def retail(folder: Path) -> tuple[list, list]:
    """Import the tools and tasks, without the packages' own start, which needs a model client."""
    for name in ("tau_bench", "tau_bench.envs", "tau_bench.envs.retail"):
        sys.modules[name] = types.ModuleType(name)
        sys.modules[name].__path__ = [str(folder.joinpath(*name.split(".")))]
    tools = importlib.import_module("tau_bench.envs.retail.tools").ALL_TOOLS
    return tools, importlib.import_module("tau_bench.envs.retail.tasks_test").TASKS_TEST


class Shop:
    """One conversation's database, with a method for each tool."""

    def __init__(self, tables: dict[str, bytes], tools: list) -> None:
        self.data = {name: json.loads(text) for name, text in tables.items()}
        for tool in tools:
            setattr(self, tool.get_info()["function"]["name"], partial(self.invoke, tool))

    def invoke(self, tool: type, /, **arguments: object) -> str:
        try:
            return tool.invoke(self.data, **arguments)
        except Exception as error:  # As tau-bench itself answers.
            return f"Error: {error}"


def place(calls: list[ToolCall]) -> int:
    """Choose the call to spoil: the last that may write, or else the last."""
    writing = [n for n, call in enumerate(calls) if not call.name.startswith(READING)]
    return writing[-1] if writing else len(calls) - 1


def with_wrong_call(calls: list[ToolCall], shop: Shop) -> list[ToolCall]:
    if not calls:
        order = next(
            id for id, order in shop.data["orders"].items() if order["status"] == "pending"
        )
        return [ToolCall("cancel_pending_order", {"order_id": order, "reason": "no longer needed"})]
    call = calls[index := place(calls)]
    key = next((key for key, value in call.arguments.items() if isinstance(value, str)), None)
    wrong = ToolCall(call.name, {**call.arguments, key: f"{call.arguments[key]}0"}) if key else None
    return [*calls[:index], wrong or ToolCall("think", {"thought": "No."}), *calls[index + 1 :]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a checkout of sierra-research/tau-bench")
    folder = parser.parse_args().folder
    tools, tasks = retail(folder)
    home = folder / "tau_bench/envs/retail"
    tables = {path.stem: path.read_bytes() for path in (home / "data").glob("*.json")}
    agent = AgentDescriptor(
        name="Retail",
        briefing=(home / "wiki.md").read_text("utf-8"),
        functions=[tool.get_info() for tool in tools],
    )
    right = [[ToolCall(action.name, action.kwargs) for action in task.actions] for task in tasks]
    fresh = cache(partial(Shop, tables, tools))

    def has_right_database(number: int, _messages: list, shop: Shop) -> bool:
        wanted = Shop(tables, tools)
        for call in right[number]:
            getattr(wanted, call.name)(**call.arguments)
        assert shop.data == wanted.data, "database"
        return True

    def test(number: int) -> dict:
        calls = [{"name": call.name, "with": call.arguments} for call in right[number]]
        expect = [partial(has_right_database, number)]
        expect += [{"calls_in_order": calls}] if calls else []
        expect += [{"contains": output} for output in tasks[number].outputs]
        said = f"{number} {tasks[number].instruction}"
        return {"name": str(number), "input": said, "max_steps": 30, "expect": expect}

    def play(scripts: dict[int, list[ToolCall]]) -> Counter:
        def model(request):
            number = int(request.input.split()[0])
            left = scripts[number][sum(turn.role == "tool" for turn in request.messages) :]
            said = "" if left else " ".join(["Done.", *tasks[number].outputs])
            return ChatReply(said, tool_calls=tuple(left[:1]))

        tests = {"agent": agent, "tests": list(map(test, scripts))}
        run = run_tests(tests, model=model, state=partial(Shop, tables, tools))
        counts = Counter(result.status for result in run.tests)
        counts["with a wrong database"] = sum("database" in str(r.reasons) for r in run.tests)
        for result in (result for result in run.tests if result.status == "error"):
            print(result.test.name, *result.reasons)
        return counts

    print(machine())
    wrong = {n: with_wrong_call(calls, fresh()) for n, calls in enumerate(right)}
    less = {n: c[: place(c)] + c[place(c) + 1 :] for n, c in enumerate(right) if c}
    for title, scripts, status in (
        ("The right calls", dict(enumerate(right)), "pass"),
        ("One wrong call", wrong, "fail"),
        ("One call left out", less, "fail"),
    ):
        counts = play(scripts)
        report(title, dict(counts), f"all {len(scripts)} {status}", counts[status] == len(scripts))


if __name__ == "__main__":
    main()
