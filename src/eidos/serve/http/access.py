"""Who may call: tokens, and the names under which the server answers."""

import hashlib
import ipaddress
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from eidos import AgentValidationError, EidosError
from eidos.descriptor.record import Record
from eidos.descriptor.values import AnyCase, Identifier
from eidos.fleet.state import DEFAULT_TENANT
from eidos.phrasing import quoted
from eidos.problems import Code, Problem, errors_in
from eidos.syntax.data_file import read_records

_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::[0-9]{1,5})?")

_RULES = {
    "token": "must be 20 to 500 letters, digits and -._~+/=. Make one with: openssl rand -hex 32",
    "scope": "must be read or write.",
    "tenant": "must be one line of at most 255 characters.",
    "name": "must be one line of at most 255 characters.",
}
_FORM = "Under `tokens:`, list items with the keys token, scope, tenant and name, each key once."


class Caller(NamedTuple):
    """Whose agents a request is about, and what it may do with them."""

    tenant: str
    scope: Literal["cards", "read", "write"]
    name: str = "anonymous"


class Token(Record):
    """A secret, and what it grants."""

    token: Annotated[str, Field(pattern=r"^[A-Za-z0-9._~+/=-]{20,500}$", repr=False)]
    scope: Annotated[Literal["read", "write"], AnyCase] = "read"
    tenant: Identifier | None = None
    name: Identifier | None = None


class AccessPolicy:
    """With no tokens, every caller may write to `tenant`; with some, a stranger gets its cards.

    `hosts` are the names to answer under, beside loopback's. None is any name.
    """

    def __init__(
        self,
        tokens: Iterable[Token] = (),
        *,
        tenant: str = DEFAULT_TENANT,
        hosts: Iterable[str] | None = (),
        public_cards: bool = True,
    ) -> None:
        self._callers = {
            _digest(token.token.encode()): Caller(
                token.tenant or tenant, token.scope, token.name or f"token {number}"
            )
            for number, token in enumerate(tokens, 1)
        }
        self.is_protected = bool(self._callers)
        self.public_cards = public_cards
        self.stranger = Caller(tenant, "cards" if self.is_protected else "write")
        self._hosts = None if hosts is None else {_allowed(host) for host in hosts}

    def caller(self, token: bytes) -> Caller | None:
        """Who holds this token. Digests are compared, so the time taken tells nothing of one."""
        return self._callers.get(_digest(token))

    def answers_to(self, host: str) -> bool:
        """A page that points its own name at this machine still sends that name."""
        name = _name_in(host)
        if name is None:
            return False
        if self._hosts is None or name in self._hosts or is_loopback(name):
            return True
        return self.is_protected and address_in(name) is not None  # As a load balancer's probe.

    def is_own_origin(self, origin: str, host: str) -> bool:
        """Whether a browser's request comes from one of this server's pages."""
        scheme, _, authority = origin.lower().partition("://")
        named = _name_in(authority) in (self._hosts or ())
        return scheme in ("http", "https") and (authority == host.lower() or named)


def address_in(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """The IP address that a name spells, if it does. Nothing is looked up."""
    try:
        return ipaddress.ip_address("127.0.0.1" if name == "localhost" else name.strip("[]"))
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    """Whether only this machine can reach the address."""
    address = address_in(name)
    return address is not None and address.is_loopback


def read_tokens(path: Path) -> list[Token]:
    """The tokens of a YAML or JSON file. No error repeats a word of it."""
    if not os.path.exists(path):  # It may be the token itself, given by mistake.
        raise EidosError("The tokens file does not exist. Give a file's path, never a token.")
    problems: list[Problem] = []
    records = read_records(path, "tokens", Token, problems)
    errors = [_without_values(problem) for problem in errors_in(problems)]
    seen: set[str] = set()
    for token, node in records:
        if token.token in seen:
            detail = "is listed twice. Give each item its own."
            problem = node.place(Problem(Code.DUPLICATE_NAME, detail, ("token",)))
            errors.append(replace(problem, path=str(path)))
        seen.add(token.token)
    if errors or not records:
        raise AgentValidationError(errors or [Problem(Code.EMPTY_FILE, _FORM, path=str(path))])
    return [token for token, _ in records]


def _without_values(problem: Problem) -> Problem:
    key = problem.keys[-1] if problem.keys else None
    if key in _RULES and problem.code is not Code.DUPLICATE_KEY:
        return replace(problem, keys=(key,), detail=_RULES[str(key)])
    if problem.code is Code.UNREADABLE:
        return problem
    fix = "Upgrade Eidos." if problem.code is Code.NEWER_SCHEMA else _FORM
    return replace(problem, keys=(), detail=f"This cannot be read. {fix}")


def _digest(token: bytes) -> bytes:
    return hashlib.sha256(token).digest()


def _name_in(authority: str) -> str | None:
    match = _AUTHORITY.fullmatch(authority.lower())
    return match and (match[1] or match[2])


def _allowed(host: str) -> str:
    if name := _name_in(host):
        return name
    raise EidosError(f"{quoted(host)} is not a host's name. Write it as in agents.example.")
