"""`run_tests`: holds each test's conversations, first with its rule and then without."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from pathlib import Path

from eidos.errors import EidosError
from eidos.evals import run_files as files
from eidos.evals.behaviour.agent_test import AgentTest, AgentTestFile
from eidos.evals.behaviour.checking import ask_judge, check
from eidos.evals.behaviour.conversation import Conversation, as_json
from eidos.evals.behaviour.masking import Secrets
from eidos.evals.behaviour.reading import TestFiles
from eidos.evals.behaviour.recording import RecordedConversation, Recording, RunKey, SavedOutcome
from eidos.evals.behaviour.replies import RECORD_AGAIN, Replies
from eidos.evals.behaviour.results import AgentTestResult, Runs
from eidos.evals.behaviour.run import AgentTestRun
from eidos.evals.runner import Runner, as_function
from eidos.fingerprints import fingerprint
from eidos.models.blocking import blocking
from eidos.models.chat import ChatModel, ChatRequest, Message, ModelError
from eidos.models.chat.client import ModelClient
from eidos.models.chat.redaction import environment_secrets
from eidos.phrasing import did_you_mean, quoted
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


@dataclass
class Tester(Runner):
    """Run the tests in files and folders, or those from `read_tests`.

    Most options are the flags of `eidos test`.
    """

    tests: AnyPath | AgentTest | Iterable[AnyPath | AgentTest]
    _: KW_ONLY
    model: Model | Sequence[Model] | Mapping[str, Model] = ()
    """One model or several. A mapping gives each the name that reports and recordings use."""
    agent: ChatModel | None = None
    """In place of a model: a function that runs the whole agent, tools and all, for one turn."""
    judge: Model | None = None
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
        self._open_models()
        self._secrets = environment_secrets()
        self._recordings: dict[AgentTestFile, Recording] = {}
        run = self._plan()
        if self.out is not None:
            self.stack.enter_context(files.claimed(folder := Path(self.out), "test"))
            files.begin(folder, files.RunManifest(kind="test", judge=self._judge_name or ""))
            self.open_journal(folder)
        await self._hold([(result, result.with_rule) for result in run.tests])
        jobs = []
        # Whether a rule is needed is only worth asking of one that is obeyed.
        for cell in (cell for cell in run.rules if self.ablate and cell.verdict == "obeyed"):
            for result in (result for result in cell.results if not result.without_rule):
                result.without_rule = self._runs(result.test, result.model)
                jobs.append((result, result.without_rule))
        await self._hold(jobs)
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
        opened, given = partial(self.client, max_tokens=self.max_tokens), self.agent or self.model
        if isinstance(given, Mapping):
            self._models = {name: opened(model) for name, model in given.items()}
        else:
            listed = [given] if isinstance(given, str) or callable(given) else given or []
            self._models = {client.name: client for client in map(opened, listed)}
            if len(self._models) < len({m if isinstance(m, str) else id(m) for m in listed}):
                raise EidosError("Two models are called alike. Name them: model={'a': ..., ...}.")
        self._judge: ModelClient | None = None
        self._judge_name = None
        if self.judge:
            self._judge = opened(self.judge)
            self._judge_name = self._judge.name
        elif not (self.agent or self.replay):
            self._judge_name, self._judge = next(iter(self._models.items()))

    def _plan(self) -> AgentTestRun:
        given = self.tests
        sources = [given] if isinstance(given, str | os.PathLike | AgentTest) else list(given)
        tests = [source for source in sources if isinstance(source, AgentTest)]
        read = TestFiles(self).read([Path(s) for s in sources if not isinstance(s, AgentTest)])
        tests += (test for file in read for test in file.tests)
        models = {test.file: list(self._models) for test in tests}
        for file in list(models) if self.record or self.replay else ():
            self._recordings[file] = recording = Recording(file, self)
            self.stack.callback(recording.close, self.repeat or 1)
            recorded = dict.fromkeys(key.model for key in recording.found)
            models[file] = list(self._models or recorded or ["(not recorded)"])
            if not recording.is_sound:
                del models[file]
        self.report()
        tests = [test for test in tests if test.file in models and not test.stated.draft]
        names, wanted = (
            [test.name for test in tests],
            [self.only] if isinstance(self.only, str) else self.only,
        )
        for name in (name for name in wanted if name not in names):
            fix = did_you_mean(name, names, "Give the `name` of one that is no draft.")
            raise EidosError(f"No test is called {quoted(name)}. {fix}")
        results = []
        for test in (test for test in tests if not wanted or test.name in wanted):
            if test.fault and self.on_problem:
                self.on_problem(test.fault)
            if any(e.judge for e in test.stated.expect) and not (self._judge or self.replay):
                raise EidosError(f"The test {test} asks a judge. Give a model as judge=.")
            results += [AgentTestResult(test, m, self._runs(test, m)) for m in models[test.file]]
        return AgentTestRun(models, self.problems, self.min_coverage, results)

    def _runs(self, test: AgentTest, model: str) -> Runs:
        count = self.repeat or 1
        if self.replay and not self.repeat:
            while RunKey(test.name, model, False, count + 1) in self._recordings[test.file].found:
                count += 1
        conversations = [Conversation(secrets=Secrets(self._secrets)) for _ in range(count)]
        return Runs(conversations, test.stated.pass_rate)

    async def _hold(self, jobs: list[tuple[AgentTestResult, Runs]]) -> None:
        # One model at a time, since a local server may have to unload one to load the next.
        work = [
            (r.test, RunKey(r.test.name, r.model, runs is r.without_rule, number), conversation)
            for r, runs in sorted(jobs, key=lambda job: job[0].model)
            for number, conversation in enumerate(runs.conversations, 1)
        ]
        await self.each(self._converse, work, len(work))

    async def _converse(self, test: AgentTest, key: RunKey, conversation: Conversation) -> None:
        if test.fault:
            conversation.doubts.append(f"Its {test.fault.message}")
            return
        saved = RecordedConversation(**key._asdict(), ran_own_tools=bool(self.agent))
        model, judge = self._models.get(key.model), self._judge
        if self.replay:
            saved, model, judge = self._recordings[test.file].found.get(key, saved), None, None
        # A function's replies are of another kind as a whole agent than as a model.
        occasion = (test.agent_id, *key, *["agent"] * saved.ran_own_tools)
        source = partial(Replies, self, occasion, conversation.secrets)
        replies = source(model, saved.replies, saved.ran_own_tools)
        is_same_judge = self._judge_name in (None, saved.judge)
        judgements = source(judge, saved.judgements if is_same_judge else ())

        await self._talk(test, key, conversation, replies)
        is_whole = not conversation.doubts
        expected = fingerprint([expectation.fingerprint for expectation in test.stated.expect])[:10]
        if not (replies.is_masked and self.replay):
            check(conversation, test.stated.expect, test.tools)
            is_whole &= await ask_judge(conversation, test.stated.expect, judgements)
        elif saved.outcome is None or saved.outcome.expect != expected:
            conversation.doubts.append(f"{_MASKED} {RECORD_AGAIN}")
        elif is_whole:  # Checked anew, stars would pass for no leak.
            for kind, notes in conversation.notes.items():
                notes += getattr(saved.outcome, kind)
        conversation.hide_secrets()

        if self.record and is_whole:
            outcome = SavedOutcome(expect=expected, **conversation.notes)
            saved = saved.replace(
                replies=replies.saved,
                judge=self._judge_name if judgements.saved else None,
                judgements=judgements.saved,
                outcome=outcome if replies.is_masked else None,
            )
            self._recordings[test.file].add(saved)
        if self.ablate and test.rules and not any(reply.read_prompt for reply in replies.saved):
            conversation.doubts.append(_UNREAD)

    async def _talk(
        self, test: AgentTest, key: RunKey, conversation: Conversation, replies: Replies
    ) -> None:
        stated, prompt = test.stated, test.prompt(without_rule=key.without_rule)
        turns = stated.turns or [stated.input or ""]
        conversation.secrets.learn(test.prompt(), *turns, as_json(stated.results))
        system = (Message("system", prompt),) if prompt else ()
        temperature = self.temperature
        if temperature is None:
            temperature = SAMPLING_TEMPERATURE if (self.repeat or 1) > 1 else 0.0
        opening = ChatRequest(system, None, REPLY_TOKENS, temperature, test.tools)
        results = None if replies.runs_own_tools else stated.results
        try:
            await conversation.hold(replies.ask, opening, turns, results, stated.max_steps)
        except ModelError as error:
            conversation.doubts.append(str(error))
        if replies.runs_own_tools:
            conversation.shows_calls = all(r.lists_calls or r.calls for r in replies.saved)


arun_tests = as_function("arun_tests", Tester)
run_tests = blocking(arun_tests)
