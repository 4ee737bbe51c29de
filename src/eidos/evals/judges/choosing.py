"""What a `judge=` argument may be, and the judge that it stands for."""

import asyncio
from functools import partial

from eidos.errors import EidosError
from eidos.evals.judges import model, offline
from eidos.evals.judging import Judge, NamedJudge, Subject
from eidos.evals.results import Verdict
from eidos.evals.rubric import OFFLINE
from eidos.evals.runner import Runner
from eidos.fingerprints import fingerprint
from eidos.models.blocking import outcome_of
from eidos.models.chat import ChatModel, names_a_model
from eidos.models.chat.redaction import described, excerpt
from eidos.phrasing import choose_from, did_you_mean, quoted
from eidos.prose.checkers import Checker

JudgeSpec = str | ChatModel | Judge


def judge_for(spec: JudgeSpec, checker: Checker, runner: Runner) -> NamedJudge:
    """Make the judge of a run."""
    if spec == OFFLINE:
        return NamedJudge(OFFLINE, OFFLINE, partial(offline.score, checker))
    if isinstance(spec, str) and not names_a_model(spec):
        fix = did_you_mean(spec, [OFFLINE], "Use offline, or a model such as ollama:NAME.")
        raise EidosError(f"{quoted(spec)} is not a judge. {fix}")
    has_score = callable(getattr(spec, "score", None))
    if isinstance(spec, type) and has_score:
        raise EidosError(f"The judge {spec.__name__} is a class. Pass an instance of it.")
    if isinstance(spec, str) or callable(spec):
        client = runner.client(spec)
        return NamedJudge(client.name, client.identity, partial(model.score, client))
    if not has_score:
        fix = "Give a model's name, a model function, or an object with a `score` method."
        raise EidosError(f"The judge is of type {type(spec).__name__}. {fix}")
    name, identity = _text(spec, "name") or type(spec).__name__, _text(spec, "identity")
    # Hashed with a prefix, so that it cannot equal a model's or the offline judge's.
    identity = identity and fingerprint("custom judge", name, identity)
    return NamedJudge(name, identity, partial(_custom_score, spec, runner.timeout))


def _text(judge: Judge, name: str) -> str | None:
    value = getattr(judge, name, None)
    if not isinstance(value, str | None):
        raise EidosError(f"The judge's `{name}` is {type(value).__name__}. Make it text, or None.")
    return value


async def _custom_score(judge: Judge, timeout: float, subject: Subject, found: object) -> Verdict:
    """Turn every failure of a user's judge into an error of that case, so that the run goes on."""
    try:
        result = await asyncio.wait_for(outcome_of(judge.score, subject, found), timeout)
    except TimeoutError:
        raise EidosError(f"It gave no verdict in {timeout:g} seconds. Raise `timeout`.") from None
    if isinstance(result, asyncio.CancelledError):
        raise EidosError("It was cancelled from within. Check its `score`.")
    if isinstance(result, BaseException):
        raise EidosError(f"It raised {described(result)}. Check its `score`.")
    if not isinstance(result, Verdict):
        raise EidosError(f"It returned {type(result).__name__}. Return a Verdict.")
    if result.error:
        return Verdict(error=f"The judge failed. {excerpt(result.error)}.", usage=result.usage)
    for name in (*result.scores, *result.unscored, *(f.dimension for f in result.findings)):
        if name not in subject.dimensions:
            fix = choose_from(name, subject.dimensions)
            raise EidosError(f"{quoted(name)} is not scored in {subject.case.id}. {fix}")
    if not (result.scores or result.unscored):
        raise EidosError("Its verdict is empty. Give a score, or a reason in `unscored`.")
    left = {n: "The judge does not score it." for n in subject.dimensions if n not in result.scores}
    return result.replace(unscored=left | result.unscored)
