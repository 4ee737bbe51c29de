"""An agent of pydantic-ai or of the OpenAI Agents SDK, run by its own framework."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from eidos.evals.behaviour.replies import Step
from eidos.models.chat import ChatReply, ChatRequest, ModelError, ToolCall
from eidos.models.chat.tool_calls import tool_call

_CHANGING = (
    "The agent's instructions change with its state, so `ablate` and `history` would freeze them. "
    "Test it without those."
)
_CUT_OFF = "The reply was cut off or filtered. Raise the agent's limit on tokens."


class Session:
    """One conversation with such an agent. As a model, it gives each turn step by step."""

    def __init__(self, agent: Any, state: object, own_prompt: str = "") -> None:
        self.agent, self.state, self._own_prompt = agent, state, own_prompt
        self._steps: list[ChatReply] = []
        self._history: list[Any] = []
        self._original = agent
        self._is_told = False
        """Whether a fixed text stands in place of its own instructions."""

    async def __call__(self, request: ChatRequest) -> ChatReply:
        """Give the next step. The agent's instructions are left alone unless the prompt differs."""
        if not self._steps:
            prompt = None if request.system == self._own_prompt else request.system
            steps, output = await self._turn(request, prompt)
            text = output if isinstance(output, str) else to_json(output, fallback=str).decode()
            if self._is_told and (await self._prompt_now() != self._own_prompt):
                raise ModelError(_CHANGING)
            is_repeated = steps and not steps[-1].tool_calls and steps[-1].text == text
            last = steps.pop() if is_repeated else Step("")
            self._steps = [*steps, ChatReply(text, last.input_tokens, last.output_tokens)]
        return self._steps.pop(0)

    async def described(self) -> dict[str, Any]:
        """Read its name, instructions and tools as a descriptor's fields. No model is called."""
        raise NotImplementedError

    async def _prompt_now(self) -> str:
        fields = await type(self)(self._original, self.state).described()
        return str(fields["briefing"] or "").strip()

    async def _turn(self, request: ChatRequest, prompt: str | None) -> tuple[list[Step], object]:
        raise NotImplementedError

    def _fields(self, prompt: str | None, tools: Iterable[Any], schema: str) -> dict[str, Any]:
        functions = [
            {"name": t.name, "description": t.description or None, "parameters": getattr(t, schema)}
            for t in tools
            if hasattr(t, schema)
        ]
        return {
            "briefing": prompt or None,
            "name": self.agent.name or "Agent",
            "functions": functions,
        }


class _PydanticAi(Session):
    async def described(self) -> dict[str, Any]:
        from pydantic_ai.models.function import FunctionModel

        def peek(messages: Any, info: Any) -> Any:
            parts = [
                part.content for part in messages[0].parts if part.part_kind == "system-prompt"
            ]
            prompt = "\n\n".join(filter(None, [*parts, info.instructions]))
            found.update(self._fields(prompt, info.function_tools, "parameters_json_schema"))
            raise EOFError

        # Only a run shows what its functions and toolsets add.
        found: dict[str, Any] = {}
        with suppress(EOFError), self.agent.override(model=FunctionModel(peek)):
            await self.agent.run("Hello.", deps=self.state, infer_name=False)
        return found

    async def _turn(self, request: ChatRequest, prompt: str | None) -> tuple[list[Step], object]:
        from eidos.models.chat.backends.providers import messages_of

        if not self._history:
            # With a history, the agent adds no system prompt, so the history brings the whole.
            self._is_told = prompt is not None or any(
                m.role != "system" for m in request.messages[:-1]
            )
            self._history = messages_of(request.messages[:-1] if self._is_told else ())
        with self.agent.override(**{"instructions": ""} if self._is_told else {}):
            result = await self.agent.run(
                request.input, message_history=self._history, deps=self.state, infer_name=False
            )
        self._history, steps = result.all_messages(), []
        for message in result.new_messages():
            if message.kind == "response":
                if message.finish_reason in ("length", "content_filter"):
                    raise ModelError(_CUT_OFF)
                calls = tuple(
                    tool_call(call.tool_name, call.args, "") for call in message.tool_calls
                )
                steps.append(_step(message.text or "", message.usage, calls))
            elif prompt is not None and message.instructions:
                raise ModelError("A toolset adds instructions, from which no rule can be taken out")
        return steps, result.output


class _AgentsSdk(Session):
    async def described(self) -> dict[str, Any]:
        from agents import RunContextWrapper, handoff

        context = RunContextWrapper(self.state)
        prompt = await self.agent.get_system_prompt(context)
        tools, ways = await self.agent.get_all_tools(context), []
        for target in self.agent.handoffs:
            ways.append(handoff(target) if hasattr(target, "tools") else target)
            tools += getattr(target, "tools", ())
        fields = self._fields(prompt, {t.name: t for t in tools}.values(), "params_json_schema")
        return fields | {"functions": [*fields["functions"], *(way.tool_name for way in ways)]}

    async def _turn(self, request: ChatRequest, prompt: str | None) -> tuple[list[Step], object]:
        from agents import ItemHelpers, RunConfig, Runner

        if not self._history:
            self._is_told = prompt is not None
            self.agent = self.agent.clone(instructions=prompt) if self._is_told else self.agent
            earlier = (turn for turn in request.messages[:-1] if turn.role != "system")
            self._history = [{"role": turn.role, "content": turn.content} for turn in earlier]
        said: Any = [*self._history, {"role": "user", "content": request.input}]
        # Its traces would send each conversation to OpenAI, whichever model it runs on.
        untraced = RunConfig(tracing_disabled=True)
        result = await Runner.run(self.agent, said, context=self.state, run_config=untraced)
        self.agent, self._history, steps = result.last_agent, result.to_input_list(), []
        for response in result.raw_responses:
            if any(getattr(item, "status", "") == "incomplete" for item in response.output):
                raise ModelError(_CUT_OFF)
            text = "\n".join(filter(None, map(ItemHelpers.extract_text, response.output)))
            made = (item for item in response.output if item.type == "function_call")
            calls = tuple(tool_call(call.name, call.arguments, "") for call in made)
            steps.append(_step(text, response.usage, calls))
        return steps, result.final_output


def session_for(agent: object) -> type[Session] | None:
    """Find the kind of session that runs an agent, without importing any framework."""
    if hasattr(agent, "toolsets"):
        return _PydanticAi
    return _AgentsSdk if hasattr(agent, "handoffs") else None


def _step(text: str, usage: Any, calls: tuple[ToolCall, ...]) -> Step:
    return Step(text, usage.input_tokens, usage.output_tokens, calls)
