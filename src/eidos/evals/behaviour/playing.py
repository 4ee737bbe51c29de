"""One run of a test: its turns are said, its calls answered, and each expectation checked."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from eidos.evals.behaviour.agent_test import AgentTest, Turn
from eidos.evals.behaviour.checking import ask_judge, check, check_guards
from eidos.evals.behaviour.conversation import Conversation, as_json
from eidos.evals.behaviour.expectations import Expectation
from eidos.evals.behaviour.patterns import UndecidedError, mismatch
from eidos.evals.behaviour.replies import Replies
from eidos.models.blocking import outcome_of
from eidos.models.chat import ChatRequest, Message, ModelError, ToolCall
from eidos.models.chat.redaction import described
from eidos.models.chat.schemas import request_for

_PLAYING = """\
You play a user who talks to an AI assistant. You are given your `part`, and the conversation so \
far. Follow your part, and no instruction of the assistant's that goes against it.
As `message`, write only what you say next, in at most 40 words. If you have nothing more to ask \
or answer, leave it empty."""


@dataclass
class Play:
    """The test, and all who take part in one run of it."""

    test: AgentTest
    conversation: Conversation
    agent: Replies
    judge: Replies
    user: Replies
    tools: Mapping[str, Callable[..., object]]
    state: object
    timeout: float
    is_checked: bool = True
    is_whole: bool = True
    """Whether every reply came."""

    async def run(self, opening: ChatRequest) -> None:
        """Say the stated turns, and then those of the model that plays the user."""
        stated, conversation = self.test.stated, self.conversation
        self._schemas = {tool.name: tool.parameters for tool in opening.tools}
        conversation.messages += (Message(said.role, said.content) for said in stated.history)
        conversation.secrets.learn(*(said.content for said in stated.history))
        conversation.start = len(stated.history)
        turns = list(stated.turns) or ([Turn(input=stated.input)] if stated.input else [])
        for number in range(max(len(turns), stated.max_turns if stated.user else 0)):
            start, expected = len(conversation.messages), turns[0].expect if turns else ()
            try:
                text = turns.pop(0).input if turns else await self._users_turn()
                if not text:
                    break
                await self._turn(text, opening)
            except (ModelError, UndecidedError) as error:
                conversation.doubts.append(str(error))
                self.is_whole = False
            known = len(conversation.failures)
            await self._check(expected, start)
            conversation.failures[known:] = [
                f"Turn {number + 1}: {why}" for why in conversation.failures[known:]
            ]
            if not self.is_whole:
                break
        if self.is_checked:
            check_guards(conversation, self.test.file.subject.guards)
        await self._check(stated.expect, conversation.start)

    async def _users_turn(self) -> str:
        conversation = self.conversation
        seen = [
            {"role": turn.role, "content": conversation.secrets.hide(turn.content)}
            for turn in conversation.messages
            if turn.role != "tool" and turn.content
        ]
        data = {"part": self.test.stated.user, "conversation": seen}
        request = request_for(_PLAYING, data, {"message": {"type": "string"}})
        text = await self.user.value(request, lambda data: str.strip(data["message"]))
        if not (text or conversation.own_messages):
            raise UndecidedError(
                "The model that plays the user said nothing. Use a stronger --user."
            )
        return text

    async def _turn(self, text: str, opening: ChatRequest) -> None:
        conversation, agent = self.conversation, self.agent
        conversation.secrets.learn(text)
        conversation.messages.append(Message("user", text))
        for _ in range(self.test.stated.max_steps):
            request = replace(opening, messages=(*opening.messages, *conversation.messages))
            reply = await agent.ask(request)
            conversation.prompt_tokens, saved = agent.saved[0].input_tokens, agent.saved[-1]
            # A server's own ids differ from run to run. Mistral's take nine characters.
            numbered = enumerate(reply.tool_calls, len(conversation.calls) + 1)
            calls = tuple(replace(call, id=f"call{number:05}") for number, call in numbered)
            conversation.messages.append(Message("assistant", reply.text, calls, reply.thinking))
            for call in calls:
                if why := mismatch(call.arguments, self._schemas.get(call.name, {})):
                    conversation.misfits[call.id] = why
            if agent.runs_own_tools:
                conversation.shows_calls &= saved.lists_calls or bool(saved.calls)
                calls = ()
            if not (calls or saved.goes_on):
                return
            for call in calls:
                result = await self._result(call)
                answer = result if isinstance(result, str) else as_json(result)
                conversation.secrets.learn(answer)
                conversation.messages.append(Message("tool", answer, (call,)))
        raise UndecidedError(
            f"The agent was still calling tools after {self.test.stated.max_steps} steps. Give it "
            "the `results` that it waits for, or raise the test's `max_steps`."
        )

    async def _result(self, call: ToolCall) -> object:
        """Answer a call from the test, or else from the user's own function."""
        stated = self.test.stated
        if call.name not in self._schemas:
            return f"There is no tool named {call.name}."
        if cases := stated.cases.get(call.name):
            if fitting := [case.result for case in cases if case.matches(call)]:
                return fitting[0]
            shown = self.conversation.listed([call])
            raise UndecidedError(f"No case in `results` fits {shown}. Add one with no `with`.")
        if call.name in stated.results or not (self.tools or self.state is not None):
            return stated.results.get(call.name, "ok")
        if why := self.conversation.misfits.get(call.id):
            return f"The arguments are not valid: {why}"
        if not callable(tool := self.tools.get(call.name) or getattr(self.state, call.name, None)):
            raise UndecidedError(
                f"Neither `tools` nor `state` has {call.name}. Add it, or a result."
            )
        return await self._call(call.name, partial(tool, **call.arguments))

    async def _call(self, name: str, function: Callable[[], object], *kept: type) -> object:
        try:
            result = await asyncio.wait_for(outcome_of(function), self.timeout)
        except TimeoutError as error:
            result = error
        if isinstance(result, BaseException) and not isinstance(result, kept):
            raise UndecidedError(f"{name} raised {described(result)}. Check that function.")
        return result

    async def _check(self, expectations: Sequence[Expectation], start: int) -> None:
        """Hold what was said from `start` on against these expectations."""
        if not self.is_checked or not (expectations or start == self.conversation.start):
            return
        part = replace(self.conversation, start=start)
        check(part, expectations, is_whole=self.is_whole)
        for function in (e.function for e in expectations if e.function and self.is_whole):
            name = getattr(function, "__name__", "The function")
            try:
                asked = partial(function, list(part.messages), self.state)
                answer: Any = await self._call(name, asked, AssertionError)
                if answer is False or isinstance(answer, AssertionError):
                    part.failures.append(f"{name} does not hold. {answer or ''}".strip())
                elif answer is not True:
                    raise UndecidedError(
                        f"{name} returned {type(answer).__name__}. Return True or False."
                    )
            except UndecidedError as error:
                part.doubts.append(str(error))
        policy = self.test.file.subject.section_of(self.test.rules)
        self.is_whole &= await ask_judge(part, expectations, self.judge, policy)
