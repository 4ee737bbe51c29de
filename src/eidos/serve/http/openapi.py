"""The OpenAPI document: FastAPI's, plus the request guard's refusals and tokens."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

import eidos
from eidos.serve.http.access import AccessPolicy
from eidos.serve.http.request_guard import BODY_SECONDS, MAX_BODY
from eidos.serve.schemas import Refusal

_ALWAYS = {
    401: "The token is missing or unknown.",
    403: "The Host or Origin is not allowed, or the token may only read.",
    404: "There is no such agent, revision or label.",
    422: "The request is not valid. `problems` lists each fault.",
    503: "The store cannot be used just now. A write may or may not have been kept.",
}
_WITH_A_BODY = {
    400: "The body cannot be read.",
    408: f"The body did not arrive within {BODY_SECONDS} seconds.",
    413: f"The body is over {MAX_BODY // 2**20} MiB.",
    415: "The body is not `application/json`.",
}
_OF_SOME = {
    409: "The agents come from files, or the label is not where it was expected or has no earlier "
    "revision.",
    429: "Too much work of this kind is in progress. Heed `Retry-After`.",
    502: "The checker's model gave no usable reply.",
}
_GIVEN_BY = {
    409: {
        "register_agents",
        "put_agent",
        "remove_agent",
        "put_label",
        "undo_label",
        "remove_label",
    },
    429: {"render_agent", "verify_text", "route_task", "measure_routing"},
    502: {"verify_text"},  # A render falls back to the structural text.
}


def document(app: FastAPI, access: AccessPolicy) -> dict[str, Any]:
    """The description of this server's API."""
    about = "Find, render, verify, probe and route to the agents of an Eidos fleet."
    whole = get_openapi(
        title="Eidos",
        version=eidos.__version__,
        description=about,
        routes=app.routes,
    )
    components = whole["components"]
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    refusal = Refusal.model_json_schema(ref_template="#/components/schemas/{model}")
    components["schemas"] |= {**refusal.pop("$defs"), "Refusal": refusal}
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    content = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operation in (item for path in whole["paths"].values() for item in path.values()):
        name = operation["operationId"]
        refusals = _ALWAYS | {
            status: _OF_SOME[status] for status in _OF_SOME if name in _GIVEN_BY[status]
        }
        refusals |= _WITH_A_BODY if "requestBody" in operation else {}
        for status, meaning in sorted(refusals.items()):
            operation["responses"][str(status)] = {"description": meaning, "content": content}
        is_public = name == "get_health" or (name == "get_card" and access.public_cards)
        is_optional = is_public or not access.is_protected
        operation["security"] = [{"token": []}, *([{}] if is_optional else [])]
        for parameter in operation.get("parameters", ()):
            # A query has no way to say null: it leaves the parameter out.
            parameter["schema"] |= parameter["schema"].pop("anyOf", [{}])[0]
    return whole
