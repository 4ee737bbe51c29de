"""Pages from templates. Every value is escaped, and a page may load nothing from elsewhere."""

import difflib
import functools
import hashlib
import json
import re
from collections.abc import Iterator
from importlib import resources
from urllib.parse import quote

import jinja2
from fastapi import Response

from eidos.serve.http.dependencies import PRIVATE

_HEADERS = {
    **PRIVATE,
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
}
ASSETS = {"eidos.css": "text/css", "eidos.js": "text/javascript", "eidos.svg": "image/svg+xml"}

_MOST_WORDS = 4000
"""Past this, two texts are compared by lines: the time grows with the square."""


def page(template: str, status: int = 200, /, **values: object) -> Response:
    """A whole page."""
    text = _environment().get_template(template).render(values)
    return Response(text.encode(errors="replace"), status, _HEADERS, "text/html")


@functools.cache
def asset(name: str) -> bytes:
    """One of the `ASSETS`."""
    return resources.files(__package__).joinpath("static", name).read_bytes()


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(agent_url=_agent_url, asset_url=_asset_url, edits=_edits)
    return environment


def _agent_url(agent_id: str) -> str:
    return f"/agents/{quote(agent_id, safe='')}"


@functools.cache
def _asset_url(name: str) -> str:
    return f"/static/{name}?{hashlib.sha256(asset(name)).hexdigest()[:8]}"


def _edits(before: object, after: object) -> Iterator[tuple[str, str]]:
    """Two values as one text, in stretches that are `same`, `del` or `ins`."""
    texts = [_as_text(before), _as_text(after)]
    old, new = (re.findall(r"\s+|\S+", text) for text in texts)
    if len(old) + len(new) > _MOST_WORDS:
        old, new = (text.splitlines(keepends=True) for text in texts)
    if len(old) + len(new) > _MOST_WORDS:
        old, new = texts[:1], texts[1:]
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(a=old, b=new).get_opcodes():
        if end > start:
            yield "same" if kind == "equal" else "del", "".join(old[start:end])
        if kind != "equal" and new_end > new_start:
            yield "ins", "".join(new[new_start:new_end])


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_as_text(item)}" for key, item in value.items())
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
