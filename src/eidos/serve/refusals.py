"""Every failure as an answer: a status, and a text that is safe to show to the caller."""

import logging
from collections.abc import Iterable, Mapping
from http import HTTPStatus

from eidos import AgentValidationError, EidosError, ModelError
from eidos.fleet import ConflictError, NotFoundError, StoreError
from eidos.problems import Problem

log = logging.getLogger("eidos.serve")


class RefusalError(EidosError):
    """A request that is not served, with its HTTP status."""

    def __init__(
        self,
        status: int,
        detail: str,
        *,
        problems: Iterable[Problem] = (),
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(detail)
        self.status, self.problems, self.headers = status, tuple(problems), dict(headers or {})
        if status in (429, 503):
            self.headers["Retry-After"] = "1"

    @property
    def title(self) -> str:
        """The status in words, the same in every version of Python."""
        renamed = {413: "Content Too Large", 422: "Unprocessable Content"}
        return renamed.get(self.status) or HTTPStatus(self.status).phrase

    def to_dict(self) -> dict[str, object]:
        """The answer as RFC 9457 has it."""
        problems = [
            {"code": problem.code.value, "field": problem.field, "message": problem.message}
            for problem in self.problems
        ]
        return {
            "title": self.title,
            "status": self.status,
            "detail": str(self),
            "problems": problems,
        }


def refusal_for(error: Exception) -> RefusalError:
    """What a caller is told of an error. What only the operator should read goes to the log."""
    if isinstance(error, RefusalError):
        return error
    if isinstance(error, AgentValidationError):
        first, *others = error.problems
        more = f" ({len(others):,} more in `problems`.)" if others else ""
        return RefusalError(422, first.message + more, problems=error.problems[:100])
    if isinstance(error, NotFoundError | ConflictError):
        return RefusalError(404 if isinstance(error, NotFoundError) else 409, str(error))
    if isinstance(error, EidosError):  # The HTTP server logs any other itself.
        log.error("%s", error)
    if isinstance(error, StoreError):
        detail = "The store cannot be used just now; the server's log says why. Try again."
        return RefusalError(503, detail)
    if isinstance(error, ModelError):
        return RefusalError(502, "The model gave no usable reply; the server's log says why.")
    return RefusalError(500, "The server failed; its log says why.")
