"""Holds each test's conversations: first with its rule, and then without."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from eidos.evals.behaviour.agent_test import AgentTest, AgentTestFile
from eidos.evals.behaviour.checking import check
from eidos.evals.behaviour.conversation import Conversation, as_json
from eidos.evals.behaviour.judging import judge
from eidos.evals.behaviour.masking import Secrets
from eidos.evals.behaviour.recording import RecordedConversation, Recording, RunKey, SavedOutcome
from eidos.evals.behaviour.replies import RECORD_AGAIN, Replies
from eidos.evals.behaviour.results import AgentTestResult, AgentTestRun, Runs, rule_results
from eidos.evals.journal import Journal
from eidos.evals.workers import Progress, Workers
from eidos.fingerprints import fingerprint
from eidos.models.chat import ChatRequest, Message, ModelError
from eidos.models.chat.client import ModelClient
from eidos.models.chat.redaction import environment_secrets

REPLY_TOKENS = 4096
"""An agent may write a whole file or report. One that thinks gets more."""

_UNREAD = (
    "The function never read its prompt, so no rule can be taken out of it. Give the model "
    "`request.system` in place of a prompt of your own, or do without `ablate`."
)
_MASKED = "The expectations changed, and a secret in the recorded reply is masked."


@dataclass
class AgentTestRunner:
    """What a run needs besides its tests. With no `models`, it replays."""

    models: dict[str, ModelClient]
    judge: ModelClient | None
    judge_name: str | None
    recordings: dict[AgentTestFile, Recording]
    """What is replayed, or else what each finished conversation is added to."""
    runs_own_tools: bool
    ablate: bool
    repeat: int | None
    temperature: float
    concurrency: int
    on_progress: Callable[[Progress], None] | None
    journal: Journal | None = None
    known_secrets: set[str] = field(default_factory=environment_secrets, repr=False)

    async def run(self, run: AgentTestRun, tests: Sequence[AgentTest]) -> None:
        """Add a result to the run for each test and model."""
        workers = Workers(self.concurrency, self.on_progress)
        results = [
            AgentTestResult(test, model, self._runs(test, model))
            for test in tests
            for model in run.models[test.file]
        ]
        await self._hold(workers, [(result, result.with_rule) for result in results])
        if self.ablate:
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
        count = self.repeat or 1
        if not (self.repeat or self.models):
            while RunKey(test.name, model, False, count + 1) in self.recordings[test.file].found:
                count += 1
        return Runs([Conversation() for _ in range(count)], test.stated.pass_rate)

    async def _hold(self, workers: Workers, jobs: list[tuple[AgentTestResult, Runs]]) -> None:
        # One model at a time, since a local server may have to unload one to load the next.
        jobs.sort(key=lambda job: job[0].model)
        work = []
        for result, runs in jobs:
            for number, conversation in enumerate(runs.conversations, 1):
                key = RunKey(result.test.name, result.model, runs is result.without_rule, number)
                work.append(partial(self._converse, result.test, key, conversation))
        await workers.run(work, len(work))

    async def _converse(self, test: AgentTest, key: RunKey, conversation: Conversation) -> bool:
        """Fill in the conversation. Return whether the journal held all of it."""
        stated, model = test.stated, self.models.get(key.model)
        if test.fault:
            conversation.doubts.append(f"Its {test.fault.message}")
            conversation.hide_secrets()
            return False
        old = None if model else self.recordings[test.file].found.get(key)
        old = old or RecordedConversation(**key._asdict(), ran_own_tools=self.runs_own_tools)
        prompt = test.prompt(without_rule=key.without_rule)
        turns = stated.turns or [stated.input or ""]
        conversation.secrets = secrets = Secrets(self.known_secrets)
        secrets.learn(test.prompt(), *turns, as_json(stated.results))
        # A function's replies are of another kind as a whole agent than as a model.
        occasion = (test.agent_id, *key, *["agent"] * old.ran_own_tools)
        replies = Replies(model, old.replies, self.journal, occasion, secrets, old.ran_own_tools)
        judged = old.judgements if self.judge_name in (None, old.judge) else ()
        judgements = Replies(self.judge, judged, self.journal, occasion, secrets)
        system = (Message("system", prompt),) if prompt else ()
        try:
            await conversation.hold(
                replies.ask,
                ChatRequest(system, None, REPLY_TOKENS, self.temperature, test.tools),
                turns,
                None if old.ran_own_tools else stated.results,
                stated.max_steps,
            )
        except ModelError as error:
            conversation.doubts.append(str(error))
        is_whole = conversation.passed
        if old.ran_own_tools:
            conversation.shows_calls = all(r.lists_calls or r.calls for r in replies.saved)
        expected = fingerprint([expectation.fingerprint for expectation in stated.expect])[:10]
        if replies.is_masked and not model:
            _restore(conversation, old.outcome, expected)
        else:
            check(conversation, stated.expect, test.tools)
            is_whole &= await _judged(conversation, test, judgements)
        conversation.hide_secrets()
        if model and is_whole and test.file in self.recordings:
            new = old.replace(replies=replies.saved, judgements=judgements.saved)
            if judgements.saved:
                new = new.replace(judge=self.judge_name)
            if replies.is_masked:
                found = {name: getattr(conversation, name) for name in _NOTES}
                new = new.replace(outcome=SavedOutcome(expect=expected, **found))
            self.recordings[test.file].add(new)
        if self.ablate and test.rules and not any(reply.read_prompt for reply in replies.saved):
            conversation.doubts.append(_UNREAD)
        return bool(model) and not (replies.called or judgements.called)


_NOTES = ("failures", "doubts", "evidence")


def _restore(conversation: Conversation, outcome: SavedOutcome | None, expected: str) -> None:
    """Take the outcome from the recording: checked anew, stars would pass for no leak."""
    if not conversation.passed:
        return
    if outcome is None or outcome.expect != expected:
        conversation.doubts.append(f"{_MASKED} {RECORD_AGAIN}")
        return
    for name in _NOTES:
        getattr(conversation, name).extend(getattr(outcome, name))


async def _judged(conversation: Conversation, test: AgentTest, judgements: Replies) -> bool:
    """Put the test's questions to the judge. Return False if it failed to answer."""
    for expectation in test.stated.expect:
        # A judge cannot save what code has failed.
        if expectation.judge and conversation.passed:
            try:
                await judge(expectation.judge, conversation, judgements)
            except ModelError as error:
                conversation.doubts.append(f"No judgement: {error}")
                return False
    return True
