"""What an HTTP error from a model's server means: whether to try again, and what to fix."""

import json
import math
import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from eidos.models.chat import NO_TOOLS_FIX, ModelError, RequestTooLongError, TransientError, refused
from eidos.models.chat.redaction import described, excerpt

_OVERFLOW = re.compile(
    r"(?i)context[ _](?:length|size|window|limit)|too long|too many tokens|input token count"
)
_UNPAID = re.compile(r"insufficient_quota|enforced_spend_limit_reached|credit balance is too low")
_BAD_KEY = re.compile(r"API_KEY_(?:INVALID|EXPIRED)|API key (?:not valid|expired)")
_FILTERED = re.compile(r'"content_filter"|ResponsibleAIPolicyViolation|"flagged_input"')
_NO_TOOLS = re.compile(r"not support (?:tools|function)|tool.choice.* requires|tools param")
_RETRY_DELAY = re.compile(r'"retryDelay": *"(\d{1,9}(?:\.\d+)?)s"')


class BadRequestError(ModelError):
    """The server does not accept something in the request. The text has its own words."""


@dataclass
class Server:
    """A model's server as its errors name it, with advice on each thing that can be wrong."""

    name: str
    address_fix: str
    model_fix: str
    key_fix: str
    secrets: Iterable[str] = ()

    def lost(self, error: Exception, fault: str = "cannot be reached") -> ModelError:
        """Make the error for a connection that failed."""
        said = described(error, self.secrets)
        return TransientError(f"{self.name} {fault} ({said}). {self.address_fix}")

    def unexpected(self, answer: object) -> ModelError:
        """Make the error for a success that is not in the protocol's shape."""
        said = excerpt(answer if isinstance(answer, str) else json.dumps(answer), self.secrets, 200)
        return ModelError(f'{self.name} sent no chat reply but "{said}". {self.address_fix}')

    def failed(self, status: int, headers: Mapping[str, str], body: str) -> ModelError:
        """Make the error for an answer that is no reply. Header names are in lower case."""
        complaint = excerpt(_complaint(body), self.secrets)
        said = f"{self.name} answered {status}{f' ({complaint})' if complaint else ''}."
        if status == 413 or (status in (400, 422, 500) and _OVERFLOW.search(body)):
            return RequestTooLongError(
                f"{said} The request is too long for the model: shorten the text, or use a model "
                "with a larger context window."
            )
        if status == 402 or _UNPAID.search(body):
            return ModelError(f"{said} Check the account's billing and spending limit.")
        if status in (400, 403) and _FILTERED.search(body):
            return refused(complaint)  # It is about this request, and not the model's health.
        if _NO_TOOLS.search(complaint):
            return ModelError(f"{said} {NO_TOOLS_FIX}")
        if status in (401, 403) or _BAD_KEY.search(body):
            return ModelError(f"{said} {self.key_fix}")
        if status in (408, 409, 429) or (status >= 500 and status != 501):
            text = f"{said} Try again later, or look at the server's log."
            if headers.get("x-should-retry") == "false":
                return ModelError(text)
            return TransientError(text, _retry_after(headers, body))
        if status in (400, 422):
            return BadRequestError(f"{said} {self.model_fix}")
        names_model = status == 404 and "model" in body.lower()
        return ModelError(f"{said} {self.model_fix if names_model else self.address_fix}")


def _complaint(body: str) -> str:
    """The message, however deep it is: Ollama wraps its runner's JSON error in a string."""
    found: object = body
    for _ in range(6):
        if isinstance(found, dict):
            found = found.get("error") or found.get("message") or found.get("detail") or body
        elif isinstance(found, list) and found:
            found = found[0]
        else:
            try:
                found = json.loads(str(found))
            except (ValueError, RecursionError):
                break
    return str(found)


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    from email.utils import mktime_tz, parsedate_tz

    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        value = headers.get(name, "")
        try:
            date = parsedate_tz(value)
            seconds = mktime_tz(date) - time.time() if date else float(value) * unit
        except (ValueError, OverflowError):
            continue
        if 0 < seconds < math.inf:
            return seconds
    delay = _RETRY_DELAY.search(body)
    return float(delay[1]) if delay else None
