"""`run_tests`: holds each test's conversations, first with its rule and then without."""

import asyncio
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import EidosError
from eidos.evals import run_files as files
from eidos.evals.behaviour.agent_test import AgentTest, AgentTestFile
from eidos.evals.behaviour.conversation import Conversation, as_json
from eidos.evals.behaviour.frameworks import session_for
from eidos.evals.behaviour.masking import Secrets
from eidos.evals.behaviour.playing import Play
from eidos.evals.behaviour.reading import UNNAMED, TestFiles, in_memory
from eidos.evals.behaviour.recording import (
    RecordedConversation,
    Recording,
    RunKey,
    SavedOutcome,
)
from eidos.evals.behaviour.replies import RECORD_AGAIN, Replies
from eidos.evals.behaviour.results import AgentTestResult, Runs
from eidos.evals.behaviour.run import AgentTestRun
from eidos.evals.runner import Runner, as_function
from eidos.fingerprints import fingerprint
from eidos.models.blocking import blocking
from eidos.models.chat import ChatModel, ChatRequest, Message
from eidos.models.chat.client import ModelClient
from eidos.models.chat.redaction import environment_secrets
from eidos.phrasing import did_you_mean, quoted
from eidos.project.documents import LoadedAgent
from eidos.rendering.prompt import rendered
from eidos.tree.tree import AnyPath

REPLY_TOKENS = 4096
"""An agent may write a whole file or report. One that thinks gets more."""
SAMPLING_TEMPERATURE = 0.7
"""For a test that is repeated. At 0, every run would be the same one."""

_UNREAD = (
    "The function never read its prompt, so no rule can be taken out of it. Give the model "
    "`request.system` in place of a prompt of your own, or do without `ablate`."
)
_MASKED = "The expectations changed, and a secret in the recorded reply is masked."

Model = str | ChatModel
Source = AnyPath | AgentTest | Mapping[str, Any]


@dataclass
class Tester(Runner):
    """Run the tests in files and folders, those from `read_tests`, or a file's keys as a dict.

    Most options are the flags of `eidos test`.
    """

    tests: Source | Iterable[Source]
    _: KW_ONLY
    model: Model | Sequence[Model] | Mapping[str, Model] = ()
    """One model or several. A mapping gives each the name that reports and recordings use."""
    agent: Any = None
    """In place of a model: a framework's agent, or a function that runs one whole turn."""
    judge: Model | None = None
    user: Model | None = None
    """The model that plays a test's `user`. Like the judge, it is by default the first model."""
    tools: Sequence[Callable[..., object]] = ()
    """Functions that answer the calls of their names."""
    state: Callable[[], object] | None = None
    """Makes each conversation's own state. Its methods answer calls too."""
    repeat: int | None = None
    """Default: once, or in a replay as often as was recorded."""
    ablate: bool = False
    record: bool = False
    replay: bool = False
    only: Sequence[str] = ()
    min_coverage: float = 0
    temperature: float | None = None
    max_tokens: int | None = None

    async def outcome(self) -> AgentTestRun:
        """Tell all that is wrong with the options and the files, and only then call a model."""
        self._check_options()
        self._session, own = session_for(self.agent), None
        if self._session:
            session = self._session(self.agent, self.state and self.state())
            fields = await asyncio.wait_for(session.described(), self.timeout)
            own = in_memory(AgentDescriptor(**fields))
            self._own_prompt = rendered(own.agent).content
            self.model = {own.agent.id: session}
        self._open_models()
        self._secrets = environment_secrets()
        self._recordings: dict[AgentTestFile, Recording] = {}
        self._waiting: list[tuple[RunKey, AgentTest, Conversation]] = []
        self._run = run = self._plan(own)
        if self.out is not None:
            self.stack.enter_context(files.claimed(folder := Path(self.out), "test"))
            files.begin(folder, files.RunManifest(kind="test", judge=self._judge_name))
            self.open_journal(folder)
        await self._hold()
        # Whether a rule is needed is only worth asking of one that is obeyed.
        for cell in (cell for cell in run.rules if self.ablate and cell.verdict == "obeyed"):
            for result in (result for result in cell.results if not result.without_rule):
                result.without_rule = self._runs(result.test, result.model, without_rule=True)
        await self._hold()
        if self.out is not None:
            run.write_reports(folder)
        return run

    def _check_options(self) -> None:
        if self.repeat is not None and not (type(self.repeat) is int and 0 < self.repeat <= 1000):
            raise EidosError(f"repeat is {self.repeat!r}. Give a whole number from 1 to 1,000.")
        if not 0 <= self.min_coverage <= 1:
            raise EidosError("min_coverage is a share. Give a number from 0 to 1.")
        if self.record and self.replay:
            raise EidosError("A run cannot both record and replay. Choose one.")
        if self.model and self.agent:
            raise EidosError("An agent function stands in place of a model. Give one of the two.")
        if not (self.model or self.agent or self.replay):
            raise EidosError("There is nothing to test on. Give model=, agent= or replay=True.")

    def _open_models(self) -> None:
        opened, given = partial(self.client, max_tokens=self.max_tokens), self.model or self.agent
        if isinstance(given, Mapping):
            self._models = {name: opened(model) for name, model in given.items()}
            for name, client in self._models.items():
                client.name = name
        else:
            listed = [given] if isinstance(given, str) or callable(given) else given or []
            self._models = {client.name: client for client in map(opened, listed)}
            if len(self._models) < len({m if isinstance(m, str) else id(m) for m in listed}):
                raise EidosError("Two models are called alike. Name them: model={'a': ..., ...}.")
        first = None if self.agent or self.replay else next(iter(self._models.values()))
        self._judge = opened(self.judge) if self.judge else first
        self._user = opened(self.user) if self.user else first
        self._judge_name = self._judge.name if self._judge else ""

    def _plan(self, own: LoadedAgent | None) -> AgentTestRun:
        given, found = self.tests, TestFiles(self, own)
        sources = (
            [given] if isinstance(given, str | os.PathLike | Mapping | AgentTest) else list(given)
        )
        tests = [source for source in sources if isinstance(source, AgentTest)]
        if own and tests:
            raise EidosError(
                "These tests were read for another agent. Give their files, and only=."
            )
        read = found.read([Path(s) for s in sources if not isinstance(s, AgentTest | Mapping)])
        read += (file for s in sources if isinstance(s, Mapping) for file in found.of_data(s))
        tests += (test for file in read for test in file.tests)
        models = {test.file: list(self._models) for test in tests}
        for file in list(models) if self.record or self.replay else ():
            if file.path.name == UNNAMED:
                raise EidosError("A recording lies beside its tests. Give them a `path`.")
            self._recordings[file] = recording = Recording(file, self)
            self.stack.callback(recording.close, self.repeat or 1)
            recorded = dict.fromkeys(key.model for key in recording.found)
            models[file] = list(self._models or recorded or ["(not recorded)"])
            if not recording.is_sound:
                del models[file]
        self.report()
        tests = [test for test in tests if test.file in models and not test.stated.draft]
        names = [test.name for test in tests]
        wanted = [self.only] if isinstance(self.only, str) else self.only
        for name in (name for name in wanted if name not in names):
            fix = did_you_mean(name, names, "Give the `name` of one that is no draft.")
            raise EidosError(f"No test is called {quoted(name)}. {fix}")
        results = []
        for test in (test for test in tests if not wanted or test.name in wanted):
            if test.fault and self.on_problem:
                self.on_problem(test.fault)
            stated = test.stated
            asks_judge = any(e.judge for e in stated.expectations.values())
            if asks_judge and not (self._judge or self.replay):
                raise EidosError(f"The test {test} asks a judge. Give a model as judge=.")
            if stated.user and not (self._user or self.replay):
                raise EidosError(f"The test {test} asks a user. Give a model as user=.")
            if own and (stated.results or stated.tools is not None):
                raise EidosError(
                    f"This agent runs its own tools. Take `results` and `tools` from {test}."
                )
            results += [AgentTestResult(test, m, self._runs(test, m)) for m in models[test.file]]
        return AgentTestRun(models, self.problems, self.min_coverage, results)

    def _runs(self, test: AgentTest, model: str, *, without_rule: bool = False) -> Runs:
        """Make a test's conversations, which wait until they are held."""
        count = self.repeat or 1
        if self.replay and not self.repeat:
            while RunKey(test.name, model, False, count + 1) in self._recordings[test.file].found:
                count += 1
        conversations = [Conversation(secrets=Secrets(self._secrets)) for _ in range(count)]
        for run, conversation in enumerate(conversations, 1):
            self._waiting.append((RunKey(test.name, model, without_rule, run), test, conversation))
        return Runs(conversations, test.stated.pass_rate)

    async def _hold(self) -> None:
        # One model at a time, since a local server may have to unload one to load the next.
        jobs = sorted(self._waiting, key=lambda job: job[0].model)
        self._waiting = []
        await self.each(self._converse, jobs, len(jobs))

    async def _converse(self, key: RunKey, test: AgentTest, conversation: Conversation) -> None:
        if test.fault:
            conversation.doubts.append(f"Its {test.fault.message}")
            return
        saved = RecordedConversation(**key._asdict(), ran_own_tools=bool(self.agent))
        if self.replay:
            saved = self._recordings[test.file].found.get(key, saved)
        play, stated = self._play(test, key, conversation, saved), test.stated
        conversation.secrets.learn(test.prompt(), as_json(stated.results), stated.user or "")
        expectations = stated.expectations.values()
        expected = fingerprint([expectation.fingerprint for expectation in expectations])[:10]
        # Checked anew, stars would pass for no leak.
        play.is_checked = not any(reply.masked for reply in saved.replies)
        if (
            any(e.function for e in expectations)
            and self.replay
            and (saved.ran_own_tools or not play.is_checked)
        ):
            conversation.doubts.append(
                "A replay cannot show a function what happened. Run it live."
            )
            return
        prompt = test.prompt(without_rule=key.without_rule)
        temperature = self.temperature
        if temperature is None:
            temperature = SAMPLING_TEMPERATURE if (self.repeat or 1) > 1 else 0.0
        system = (Message("system", prompt),) if prompt else ()
        await play.run(ChatRequest(system, None, REPLY_TOKENS, temperature, test.tools))

        if not play.is_checked and (saved.outcome is None or saved.outcome.expect != expected):
            conversation.doubts.append(f"{_MASKED} {RECORD_AGAIN}")
        elif not play.is_checked and play.is_whole:
            for kind, notes in conversation.notes.items():
                notes += getattr(saved.outcome, kind)
        conversation.hide_secrets()
        judge = (saved.judge or self._judge_name) if play.judge.saved else None
        if judge == key.model:
            self._run.self_judges[key.model] = None
        if self.record and play.is_whole:
            outcome = SavedOutcome(expect=expected, **conversation.notes)
            saved = saved.replace(
                replies=play.agent.saved,
                judge=judge,
                judgements=play.judge.saved,
                user_turns=play.user.saved,
                outcome=outcome if play.agent.is_masked else None,
            )
            self._recordings[test.file].add(saved)
        if self.ablate and test.rules and not any(reply.read_prompt for reply in play.agent.saved):
            conversation.doubts.append(_UNREAD)

    def _play(
        self, test: AgentTest, key: RunKey, conversation: Conversation, saved: RecordedConversation
    ) -> Play:
        # A function's replies are of another kind as a whole agent than as a model.
        occasion = (test.agent_id, *key, *["agent"] * saved.ran_own_tools)
        replies = partial(
            Replies, self, occasion, conversation.secrets, self._run.usage, self.replay
        )
        state, model = self.state and self.state(), self._models.get(key.model)
        if self._session:
            session = self._session(self.agent, state, self._own_prompt)
            model = ModelClient(session, timeout=self.timeout)
            model.name = key.model
        agent = replies(model, saved.replies, saved.ran_own_tools)
        judgements = saved.judgements if self._judge_name in ("", saved.judge) else ()
        judge, user = replies(self._judge, judgements), replies(self._user, saved.user_turns)
        tools = {tool.__name__: tool for tool in self.tools}
        return Play(test, conversation, agent, judge, user, tools, state, self.timeout)


arun_tests = as_function("arun_tests", Tester)
run_tests = blocking(arun_tests)
