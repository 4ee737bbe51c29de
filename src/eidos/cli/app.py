"""The table of commands, and how every one of them ends."""

import errno
import io
import itertools
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from typing import Any

from cyclopts import App, CycloptsError, Group, Parameter, UnusedCliTokensError

import eidos
from eidos.cli.output import UsageError, note, warnings_noted
from eidos.errors import AgentValidationError, EidosError
from eidos.phrasing import quoted

# Each lies in this package, and is imported only when it runs.
COMMANDS = {
    "Check the agents that you have": {
        "check": "checking:check",
        "review": "reviewing:review",
        "coverage": "testing:coverage",
        "guard": "guarding:guard",
        "test": "testing:run",
        "permissions": "permissions:permissions",
        "rule": "checking:rule",
    },
    "Keep one source for every host": {
        "init": "workspace:init",
        "import": "building:import_agents",
        "build": "building:build",
        "show": "prompts:show",
        "render": "prompts:render",
        "schema": "workspace:schema",
        "diff": "diffing:diff",
    },
    "Check a prompt that was reworded": {
        "verify": "verifying:verify",
        "eval": "evals:evals",
        "cache": "cache:cache",
    },
    "Release agents": {
        "register": "fleet.registry:register",
        "label": "fleet.registry:label",
        "history": "fleet.registry:history",
        "find": "fleet.registry:find",
        "remove": "fleet.registry:remove",
        "store": "fleet.store:store",
    },
    "Dispatch tasks": {
        "route": "fleet.routing:route",
        "probe": "fleet.health:probe",
        "degrade": "fleet.health:degrade",
        "recover": "fleet.health:recover",
        "outcome": "fleet.routing:outcome",
        "outcomes": "fleet.routing:outcomes",
        "serve": "fleet.serving:serve",
        "mcp": "fleet.serving:mcp",
    },
}


def build_app(*, listed: bool = False) -> App:
    """The command line. To be `listed` with their summaries, the commands must be imported."""
    app = App(
        name="eidos",
        help="Describe an AI agent once; check it, and render it for any host.",
        version=eidos.__version__,
        default_parameter=Parameter(
            negative=(), json_list=False, json_dict=False, show_default=_default_shown
        ),
        help_epilogue="Start with `eidos check .` among your agents, or with `eidos init`.",
        result_action="return_int_as_exit_code_else_zero",
        suppress_keyboard_interrupt=False,
    )
    for job, commands in COMMANDS.items():
        group = Group.create_ordered(job)
        for index, (name, place) in enumerate(commands.items()):
            target = f"eidos.cli.{place}"
            command: Any = pkgutil.resolve_name(target) if listed else target
            app.command(command, name=name)
            if listed:
                app[name].group, app[name].sort_key = group, index
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. 0: fine; 1: a finding, a failed gate or bad input; 2: wrong usage."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # The same bytes on every platform and locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        app = build_app(listed=words[:1] in ([], ["--help"], ["-h"]))
        _refuse_flags_as_texts(app, words)
        with warnings_noted():
            status: int = app(words, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (CycloptsError, UsageError) as error:
        note(f"error: {_usage(error)} See --help.")
        return 2
    except EidosError as error:
        note(str(error) if isinstance(error, AgentValidationError) else f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes again as it exits, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Windows reports a write to a closed pipe as an invalid argument.
        is_closed = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
        if is_closed or isinstance(error, BrokenPipeError):
            return 141
        note(f"error: {error}")
        return 1
    return status


def _refuse_flags_as_texts(app: App, words: list[str]) -> None:
    """A flag whose text may start with a hyphen would swallow the next flag."""
    for flag, text in itertools.pairwise(words):
        is_suspect = flag.startswith("--") and re.fullmatch("--[a-z][a-z-]*", text)
        if is_suspect and flag in _flags_taking_hyphens(app.parse_commands(words)[1][-1]):
            raise UsageError(
                f"{flag} has no value. Give one, or write {flag}={text} for that text."
            )


def _flags_taking_hyphens(command: App) -> set[str]:
    arguments = command.assemble_argument_collection() if command.default_command else ()
    return {name for arg in arguments if arg.parameter.allow_leading_hyphen for name in arg.names}


def _usage(error: Exception) -> str:
    if isinstance(error, UnusedCliTokensError):
        extra = quoted(" ".join(error.unused_tokens or ()))
        return f"{extra} is left over. Put a text of several words in quotes."
    return str(error).replace("requires an argument.", "is needed, with a value.")


def _default_shown(value: object) -> Any:
    """A default as help shows it. That a flag is off, or a list empty, goes without saying."""
    return None if value is None or value is False or value == [] else str(value)
