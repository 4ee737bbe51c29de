"""Holds each test's conversations: first with its rule, and then without."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from eidos.evals.behaviour.agent_test import AgentTest, AgentTestFile
from eidos.evals.behaviour.conversation import Conversation
from eidos.evals.behaviour.judging import judge
from eidos.evals.behaviour.recording import RecordedConversation, Recording, RunKey
from eidos.evals.behaviour.replies import Model, Replies
from eidos.evals.behaviour.results import AgentTestResult, AgentTestRun, Runs, rule_results
from eidos.evals.journal import Journal
from eidos.evals.workers import Progress, Workers
from eidos.models.chat import ChatRequest, Message, ModelError

REPLY_TOKENS = 4096
"""An agent may write a whole file or report. One that thinks gets more."""


@dataclass
class AgentTestRunner:
    """What a run needs besides its tests. With no `models`, it replays."""

    models: dict[str, Model]
    judge: Model | None
    judge_name: str | None
    recordings: dict[AgentTestFile, Recording]
    """What is replayed, or else what each finished conversation is added to."""
    runs_own_tools: bool
    repeat: int | None
    temperature: float
    concurrency: int
    on_progress: Callable[[Progress], None] | None
    journal: Journal | None = None

    async def run(self, run: AgentTestRun, tests: Sequence[AgentTest], *, ablate: bool) -> None:
        """Adds a result to the run for each test and model."""
        workers = Workers(self.concurrency, self.on_progress)
        results = [
            AgentTestResult(test, model, self._runs(test, model))
            for test in tests
            for model in run.models[test.file]
        ]
        await self._hold(workers, [(result, result.with_rule) for result in results])
        if ablate:
            # Whether a rule is needed is only worth asking of one that is obeyed.
            rows = (row for row in rule_results(run.models, results) if row.verdict == "obeyed")
            again = {id(result): result for row in rows for result in row.results}
            jobs = []
            for result in again.values():
                result.without_rule = self._runs(result.test, result.model)
                jobs.append((result, result.without_rule))
            await self._hold(workers, jobs)
        run.tests += results

    def _runs(self, test: AgentTest, model: str) -> Runs:
        count, recording = self.repeat or 1, self.recordings.get(test.file, {})
        if not (self.repeat or self.models):
            while RunKey(test.name, model, False, count + 1) in recording:
                count += 1
        return Runs([Conversation() for _ in range(count)], test.stated.pass_rate)

    async def _hold(self, workers: Workers, jobs: list[tuple[AgentTestResult, Runs]]) -> None:
        # One model at a time, since a local server may have to unload one to load the next.
        jobs.sort(key=lambda job: job[0].model)
        work = [
            partial(self._converse, result, conversation, number, runs is result.without_rule)
            for result, runs in jobs
            for number, conversation in enumerate(runs.conversations, 1)
        ]
        await workers.run(work, len(work))

    async def _converse(
        self, result: AgentTestResult, conversation: Conversation, number: int, without_rule: bool
    ) -> bool:
        """Fills in the conversation. Returns whether the journal held all of it."""
        test, stated = result.test, result.test.stated
        if test.fault:
            conversation.error = f"Its {test.fault.message}"
            return False
        key = RunKey(test.name, result.model, without_rule, number)
        recording = self.recordings.get(test.file, {})
        old = recording.get(key)
        is_same_judge = old and self.judge_name in (None, old.judge)
        judged = old.judgements if old and is_same_judge else ()
        model, occasion = self.models.get(result.model), (test.agent_id, *key)
        replies = Replies(model, old.replies if old else (), self.journal, occasion)
        judgements = Replies(self.judge, judged, self.journal, occasion)
        runs_own_tools = old.ran_own_tools if old and not model else self.runs_own_tools
        prompt = test.prompt(without_rule=without_rule)
        system = (Message("system", prompt),) if prompt else ()
        try:
            await conversation.hold(
                replies.ask,
                ChatRequest(system, None, REPLY_TOKENS, self.temperature, test.tools),
                stated.turns or [stated.input or ""],
                None if runs_own_tools else stated.results,
                stated.max_steps,
            )
            await _check(test, conversation, judgements)
        except ModelError as error:
            conversation.error = str(error)
            return False
        if model:
            if number == (self.repeat or 1):  # A replay must not count an older recording's runs.
                while recording.pop(key._replace(run=(number := number + 1)), None):
                    pass
            recording[key] = RecordedConversation(
                **key._asdict(),
                ran_own_tools=runs_own_tools,
                replies=tuple(replies.saved),
                judge=self.judge_name if judgements.saved else None,
                judgements=tuple(judgements.saved),
            )
        return bool(model) and not (replies.called or judgements.called)


async def _check(test: AgentTest, conversation: Conversation, judgements: Replies) -> None:
    faults = (fault for wanted in test.stated.expect for fault in wanted.faults(conversation))
    conversation.failures += dict.fromkeys(faults)
    for question in (wanted.judge for wanted in test.stated.expect if wanted.judge):
        if not conversation.failures:  # A judge cannot save what code has failed.
            try:
                await judge(question, conversation, judgements)
            except ModelError as error:
                raise ModelError(f"No judgement: {error}") from None
