"""The Claude CLI in print mode, which answers on its user's own login."""

import json
import os
import re
import shutil
import sys
from subprocess import CompletedProcess
from typing import Any

from eidos.errors import EidosError
from eidos.models.chat import (
    ChatReply,
    ChatRequest,
    ModelError,
    ReplyError,
    RequestTooLongError,
    cut_off,
    no_tools,
    refused,
    token_count,
)
from eidos.models.chat.backends.process import run_supervised
from eidos.models.chat.redaction import excerpt, public_settings
from eidos.models.chat.schemas import instruction

_FLAGS = (
    *("-p", "--output-format", "json", "--tools", ""),
    # --bare isolates as well as --safe-mode, but would ignore a subscription's login.
    *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
    *("--system-prompt-file", "../system-prompt.txt"),
)
_DEFAULT_SYSTEM_PROMPT = "Do what the user asks."
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class ClaudeCliBackend:
    """`claude-cli[:NAME]`: `claude` on `PATH`, without tools, hooks or project files."""

    def __init__(self, name: str | None) -> None:
        if name and not re.fullmatch(r"[\w.:/@\[\]-]+", name):
            raise EidosError(f"{name!r} is not a Claude model. Write one like claude-cli:sonnet.")
        self._flags = [*_FLAGS, *(["--model", name] if name else [])]
        settings = public_settings(r"ANTHROPIC_\w*(?:MODEL|BASE_URL)|CLAUDE_CODE_USE_\w+")
        self.identity = json.dumps(["claude-cli", self._flags, settings])

    async def send(self, request: ChatRequest) -> ChatReply:
        """One run. The CLI makes its own retries, and takes no token limit or temperature."""
        if request.tools:
            raise no_tools("claude-cli")
        if not (program := _program()):
            raise ModelError("`claude` is not on PATH. Install Claude Code, or use another model.")
        command = [os.path.abspath(program), *self._flags]
        system = [message.content for message in request.messages if message.role == "system"]
        if request.schema is not None and program.lower().endswith((".cmd", ".bat")):
            # cmd.exe would read the schema's quotes and ampersands as its own syntax.
            system.append(instruction(request.schema))
        elif request.schema is not None:
            command += ["--json-schema", json.dumps(request.schema, default=dict)]
        files = {"system-prompt.txt": "\n\n".join(system) or _DEFAULT_SYSTEM_PROMPT}
        return _reply(await run_supervised(command, _prompt(request), files), request)

    def close(self) -> None:
        """Nothing is kept between calls."""


def _program() -> str | None:
    """Search `PATH`. Given a bare name, Windows would prefer a `claude` in the working folder."""
    names = ("claude.exe", "claude.cmd", "claude.bat") if sys.platform == "win32" else ("claude",)
    paths = (
        os.path.join(folder, name) for folder in os.get_exec_path() if folder for name in names
    )
    return next(filter(shutil.which, paths), None)


def _prompt(request: ChatRequest) -> str:
    """Print mode takes one turn, so a conversation goes as its transcript."""
    turns = [message for message in request.messages if message.role != "system"]
    if len(turns) == 1:
        return turns[0].content
    return "\n\n".join(f"<{turn.role}>\n{turn.content}\n</{turn.role}>" for turn in turns)


def _reply(run: CompletedProcess[str], request: ChatRequest) -> ChatReply:
    result = _result(run.stdout)
    if result is None:
        said = excerpt(run.stderr.strip() or run.stdout) or "no output"
        raise ModelError(
            f"`claude` gave no result (exit status {run.returncode}: {said}). "
            "Check that `claude -p hello` works, and run `claude update`."
        )
    match result:
        case {"stop_reason": "refusal"}:
            raise refused(excerpt(str(result.get("result") or "no reason was given")))
        case {"stop_reason": "max_tokens" | "model_context_window_exceeded"}:
            raise cut_off(request)
        case {"subtype": "error_max_structured_output_retries"}:
            raise ReplyError("`claude` could not fit its reply to the schema. Use a larger model.")
    if run.returncode or result.get("is_error") or result.get("subtype", "success") != "success":
        raise _failure(result)
    structured = result.get("structured_output")
    text = str(result.get("result") or "") if structured is None else json.dumps(structured)
    usage = result.get("usage")
    inputs = [count for key in _INPUT_COUNTS if (count := token_count(usage, key)) is not None]
    return ChatReply(text, sum(inputs) if inputs else None, token_count(usage, "output_tokens"))


def _result(output: str) -> dict[str, Any] | None:
    """The result object. A wrapper script may print before it, and `verbose` puts it in a list."""
    for text in (output, output.rstrip().rpartition("\n")[2]):
        try:
            printed = json.loads(text)
        except (ValueError, RecursionError):
            continue
        match printed:
            case ({"type": "result"} as result) | [*_, {"type": "result"} as result]:
                return dict(result)
    return None


def _failure(result: dict[str, Any]) -> ModelError:
    said = excerpt(str(result.get("result") or result.get("errors") or result.get("subtype")))
    failed, status = f"`claude` failed ({said}).", result.get("api_error_status")
    if "too long" in said.lower():
        return RequestTooLongError(f"{failed} Shorten the text.")
    if status in (401, 403) or re.search(r"(?i)log(?:ged)? ?in|api key|authenticat", said):
        return ModelError(f"{failed} Run `claude` and log in, or set ANTHROPIC_API_KEY.")
    if status == 404 or "model" in said:
        return ModelError(f"{failed} Check the model's name, as in claude-cli:sonnet.")
    return ModelError(f"{failed} Check that `claude -p hello` works.")
