"""Adapts a user's `Judge` object: gives it a deadline, and checks what it returns."""

import asyncio
import inspect

from eidos.errors import EidosError
from eidos.evals.judging import Judge, Subject
from eidos.evals.results import Verdict
from eidos.fingerprints import fingerprint
from eidos.models.blocking import in_thread
from eidos.models.chat.redaction import described, excerpt
from eidos.phrasing import choose_from, quoted
from eidos.verification.verifying import Verification


class CustomJudge:
    """Turns every failure of the judge into an error of that case, so the run goes on."""

    def __init__(self, judge: Judge, timeout: float) -> None:
        self._judge, self._timeout = judge, timeout
        self.name = _text_attribute(judge, "name") or type(judge).__name__
        identity = _text_attribute(judge, "identity")
        # Hashed with a prefix, so that it cannot equal a model's or the offline judge's.
        self.identity = identity and fingerprint("custom judge", self.name, identity)

    async def score(self, subject: Subject, verification: Verification) -> Verdict:
        """The judge's verdict. Raises `EidosError` if it is late, fails or is not valid."""
        call = asyncio.create_task(self._call(subject, verification))
        try:
            # Awaiting the task itself would hang on a judge that ignores cancellation.
            await asyncio.wait([call], timeout=self._timeout)
        finally:
            is_late = call.cancel()
        if is_late:
            raise EidosError(f"It gave no verdict in {self._timeout:g} seconds. Raise `timeout`.")
        if call.cancelled():
            raise EidosError("It was cancelled from within. Check its `score`.")
        return _checked(call.result(), subject)

    def close(self) -> None:
        """Does nothing: the judge's owner closes it."""

    async def _call(self, subject: Subject, verification: Verification) -> object:
        """What `score` returns or raises. It starts on a thread, since a sync one may block."""

        def start() -> object:
            try:
                return self._judge.score(subject, verification)
            except Exception as error:  # A future cannot carry StopIteration.
                return error

        try:
            result = await asyncio.wrap_future(in_thread(start))
            return await result if inspect.isawaitable(result) else result
        except (Exception, SystemExit) as error:
            return error


def _text_attribute(judge: Judge, name: str) -> str | None:
    value = getattr(judge, name, None)
    if value is not None and not isinstance(value, str):
        raise EidosError(f"The judge's `{name}` is {type(value).__name__}. Make it text, or None.")
    return value or None


def _checked(result: object, subject: Subject) -> Verdict:
    """The result as a verdict that accounts for each of the subject's dimensions."""
    if isinstance(result, BaseException):
        raise EidosError(f"It raised {described(result)}. Check its `score`.")
    if not isinstance(result, Verdict):
        raise EidosError(f"It returned {type(result).__name__}. Return a Verdict.")
    if result.error:
        return Verdict(error=f"The judge failed. {excerpt(result.error)}.", usage=result.usage)
    found = (finding.dimension for finding in result.findings)
    for name in (*result.scores, *result.unscored, *found):
        if name not in subject.dimensions:
            fix = choose_from(name, subject.dimensions)
            raise EidosError(f"{quoted(name)} is not scored in {subject.case.id}. {fix}")
    if not (result.scores or result.unscored):
        raise EidosError("Its verdict is empty. Give a score, or a reason in `unscored`.")
    unscored = {
        name: result.unscored.get(name, "The judge does not score it.")
        for name in subject.dimensions
        if name not in result.scores
    }
    return result.replace(unscored=unscored)
