"""Pages from templates. Every value is escaped, and a page may load nothing from elsewhere."""

import difflib
import functools
import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from importlib import resources
from itertools import groupby
from operator import itemgetter
from urllib.parse import quote

import jinja2
from fastapi import HTTPException, Response

from eidos.fleet.credentials import masked_text
from eidos.serve.http.dependencies import PRIVATE
from eidos.serve.service import ServedFleet

_HEADERS = {
    **PRIVATE,
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
}
ASSETS = {"eidos.css": "text/css", "eidos.js": "text/javascript", "eidos.svg": "image/svg+xml"}
_STATIC = resources.files(__package__) / "static"

_WORDS_SHOWN = 20
_MOST_PARTS = 4000
"""Past this, lines or words are not compared: the time grows with the square."""


def page(
    template: str,
    fleet: ServedFleet | None,
    status: int = 200,
    /,
    is_answer: bool = False,
    **values: object,
) -> Response:
    """Write a whole page, with the fleet's tenant and errors above its content."""
    text = _TEMPLATES.get_template(template).render(values, fleet=fleet)
    # With no script, Back would ask to send a form again, unless the browser keeps the answer.
    headers = _HEADERS | {"Cache-Control": "private, no-cache"} if is_answer else _HEADERS
    return Response(text.encode(errors="replace"), status, headers, "text/html")


def static_file(name: str) -> Response:
    """Answer with the style sheet, the script or the icon. Their URLs change whenever they do."""
    if name not in ASSETS:
        raise HTTPException(404)
    headers = PRIVATE | {"Cache-Control": "public, max-age=86400"}
    return Response(_STATIC.joinpath(name).read_bytes(), 200, headers, ASSETS[name])


def _shown(value: object) -> object:
    """Hide any secret that a store already held. Markup is a macro's, whose values came by here."""
    return masked_text(value) if type(value) is str else value


def agent_url(agent_id: str) -> str:
    """Give the path of an agent's page."""
    return f"/agents/{quote(agent_id, safe='')}"


@functools.cache
def _asset_url(name: str) -> str:
    return f"/static/{name}?{hashlib.sha256(static_file(name).body).hexdigest()[:8]}"


def _edits(before: object, after: object) -> Iterator[tuple[str, str]]:
    """Give two values as one text, in stretches that are `same`, `del`, `ins` or a `gap`."""
    stretches = _stretches(_as_text(before), _as_text(after), (r"[^\n]*\n|[^\n]+", r"\s+|\S+"))
    runs = [
        (kind, "".join(text for _, text in run)) for kind, run in groupby(stretches, itemgetter(0))
    ]
    for at, (kind, text) in enumerate(runs):
        # Of unchanged text, only the ends that touch an edit are on show.
        words = re.findall(r"\s*\S+|\s+", text)
        start, end = _WORDS_SHOWN * (at > 0), len(words) - _WORDS_SHOWN * (at < len(runs) - 1)
        if kind != "same" or end - start <= _WORDS_SHOWN:
            yield kind, text
        else:
            yield kind, "".join(words[:start])
            yield "gap", "".join(words[start:end])
            yield kind, "".join(words[end:])


def _stretches(before: str, after: str, units: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Compares by the first unit, such as lines, and what differs by the next."""
    old, new = (re.findall(units[0], text) if units else [] for text in (before, after))
    if not (old and new) or len(old) + len(new) > _MOST_PARTS:
        yield from ((kind, text) for kind, text in (("del", before), ("ins", after)) if text)
        return
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(a=old, b=new).get_opcodes():
        gone, come = "".join(old[start:end]), "".join(new[new_start:new_end])
        yield from [("same", gone)] if kind == "equal" else _stretches(gone, come, units[1:])


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {_as_text(item)}" for key, item in value.items())
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    finalize=_shown,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(agent_url=agent_url, asset_url=_asset_url, edits=_edits)
