"""What programs can rely on, as lines of text, and which changes to those lines break them.

A line either offers something (`eidos build --target`) or requires it of the caller
(`eidos eval run requires --out`). This file needs only the standard library and Eidos, so that a
release's own Python can run it to print that release's signatures.
"""

import dataclasses
import enum
import importlib
import inspect
import json
import re

PACKAGES = ("eidos", "eidos.evals", "eidos.fleet", "eidos.verification", "eidos.workspace")
REQUIRES = " requires "


def breaks(released, current):
    """The offers that are gone, and the new requirements of anything that was released."""
    released, current = set(released), set(current)
    gone = [f"gone: {line}" for line in released - current if REQUIRES not in line]
    new = [
        f"new: {line}"
        for line in current - released
        if REQUIRES in line and line.partition(REQUIRES)[0] in released
    ]
    return sorted(gone + new)


def flags(run, command=()):
    """Each command's arguments, flags and choices, from its help. `run` gives a command's output."""
    name = " ".join(["eidos", *command])
    yield name
    panel, position = "", 0
    for line in run(*command, "--help").splitlines():
        if title := re.match(r"╭─ (\w+)", line):
            panel = title[1]
        elif row := re.match(r"│ (\*?) {0,3}((?:\S+ )+) ", line):
            words = row[2].replace(",", "").split()
            if panel == "Commands" or not command:  # The first help groups them by job.
                if not words[0].startswith("-"):
                    yield from flags(run, (*command, words[0]))
                continue
            names = [word for word in words if word.startswith("-")]
            if not words[0].startswith("-"):
                position += 1
                names.append(f"argument {position}")
            choices = re.search(r"\[choices: (.*?)\]", line)
            for flag in names:
                yield f"{name} {flag}"
                for choice in choices[1].split(", ") if choices else ():
                    yield f"{name} {flag}={choice}"
            if row[1]:
                yield f"{name}{REQUIRES}{names[0]}"


TOUR = """
init fresh
check agents drafts
render agents/harbour-pilot.yaml --var port=Leith
import drafts/.claude/agents/lookout.md --out imported
import --update
build --check
build --target claude codex --out built
permissions
verify agents/log-keeper.yaml --prompt wrong.txt
cache info
cache clear
eval run suite.yaml --out first
eval run worse.yaml --out second
eval report second
eval rejudge first --judge offline --out third
eval compare first second
eval calibrate agents/log-keeper.yaml --format prose
eval suite
test guarded/clerk.test.yaml --replay --ablate
register agents
label log-keeper production
find --capability code-review --limit 1
history log-keeper
diff log-keeper agents/harbour-pilot.yaml
outcome harbour-pilot --task berth --result success
outcomes harbour-pilot
degrade log-keeper --reason rate-limited --for 10m
probe log-keeper
probe harbour-pilot code-review --domain rust
route berth --words-only
recover log-keeper
remove log-keeper
store export fleet.jsonl
store load fleet.jsonl --store other.db
"""


def json_keys(run):
    """The keys that each command prints, run in a copy of a release's repository."""
    for command in TOUR.strip().splitlines():
        name = re.match(r"(?:cache |eval |store )?\w+", command)[0]
        yield from _keys(json.loads(run(*command.split(), "--json")), f"{name}: $")


def _keys(value, path):
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from _keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")


def signatures():
    """Each public name, with its parameters, fields, members and base classes."""
    seen = set()
    for package in map(importlib.import_module, PACKAGES):
        for export in package.__all__:
            name, thing = f"{package.__name__}.{export}", getattr(package, export)
            yield name
            if inspect.isfunction(thing):
                yield from _parameters(name, thing)
            elif inspect.isclass(thing) and thing not in seen:
                seen.add(thing)
                yield from _members(name, thing)


def _members(name, kind):
    if issubclass(kind, enum.Enum):
        yield from (f"{name} = {member.value}" for member in kind)
        return
    if issubclass(kind, BaseException):
        yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:-2])
    if hasattr(kind, "model_fields"):
        for key, field in kind.model_fields.items():
            yield f"{name}.{key}"
            if field.is_required():
                yield f"{name}{REQUIRES}{key}"
    elif dataclasses.is_dataclass(kind) or hasattr(kind, "_fields") or _is_ours(kind.__init__):
        yield f"{name}()"
        for line in _parameters(name, kind):
            yield line.replace(REQUIRES, f"(){REQUIRES}")
    is_protocol = getattr(kind, "_is_protocol", False)
    own = [base for base in kind.__mro__ if _is_ours(base)]
    for key in {key for base in own for key in (*vars(base), *inspect.get_annotations(base))}:
        member = getattr(kind, key, None)
        is_special = key in ("__bool__", "__len__", "__iter__", "__enter__", "__aenter__")
        if key.startswith(("_", "model_")) and not is_special:
            continue
        yield f"{name}.{key}"
        if is_protocol:  # Users implement it, so a new member asks more of them.
            yield f"{name}{REQUIRES}{key}"
        if inspect.isroutine(member) and callable(member) and _is_ours(member):
            yield from _parameters(f"{name}.{key}", member)


def _is_ours(thing):
    return str(getattr(thing, "__module__", "")).partition(".")[0] == "eidos"


def _parameters(name, function):
    if not inspect.isclass(function):
        yield f"{name} is {'async' if inspect.iscoroutinefunction(function) else 'blocking'}"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters, 1):
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{name}({'*' if parameter.kind is parameter.VAR_POSITIONAL else '**'})"
            continue
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{name}({parameter.name}=)"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{name}({position}: {parameter.name})"
        if parameter.default is parameter.empty:
            yield f"{name}{REQUIRES}{parameter.name}"


def openapi(document):
    """Each route with its parameters, and the keys of its body and of its reply."""

    def schema_of(part):
        schema = part.get("content", {}).get("application/json", {}).get("schema", {})
        options = [schema, *schema.get("anyOf", ())]
        names = [option["$ref"].rpartition("/")[2] for option in options if "$ref" in option]
        return document["components"]["schemas"][names[0]] if names else schema

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield from _arguments(route, schema_of(operation.get("requestBody", {})))
            for parameter in operation.get("parameters", ()):
                if parameter["in"] == "query":
                    yield f"{route} takes ?{parameter['name']}"
                    if parameter.get("required"):
                        yield f"{route}{REQUIRES}?{parameter['name']}"
            for key in schema_of(operation["responses"].get("200", {})).get("properties", ()):
                yield f"{route} gives {key}"


def _arguments(name, schema):
    yield name
    yield from (f"{name} takes {key}" for key in schema.get("properties", ()))
    yield from (f"{name}{REQUIRES}{key}" for key in schema.get("required", ()))


def served(server):
    """The OpenAPI document and the MCP tools of a running `eidos serve`."""
    import asyncio

    from mcp import Client

    async def list_tools():
        async with Client(f"{server.url}/mcp") as client:
            return (await client.list_tools()).tools

    tools = asyncio.run(list_tools())
    return {
        "openapi": list(openapi(server.client.get("/openapi.json").json())),
        "mcp": [line for tool in tools for line in _arguments(tool.name, tool.input_schema)],
    }


if __name__ == "__main__":
    print(*signatures(), sep="\n")
