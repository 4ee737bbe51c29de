"""Codex's agents: `.codex/agents/NAME.toml`."""

import os
import re
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import Any

from eidos.descriptor.values import MAX_ITEMS
from eidos.errors import AgentValidationError
from eidos.hosts.access import Access, AccessRule, Decision
from eidos.hosts.checks import check_keys, require
from eidos.hosts.header import draft_of, other_keys, stem, text_of
from eidos.hosts.hooks import hooked_tools
from eidos.hosts.host import Fit, Host
from eidos.hosts.job import WriteJob
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import Faults, Own, read_table, table, values_at, without
from eidos.phrasing import quoted
from eidos.problems import Code, Keys
from eidos.syntax.toml_text import parse_toml

TABLE = read_table(__file__)

PROMPT = "developer_instructions"
_FIELDS = ("name", "description", PROMPT)
_DECISIONS = {"prompt": Decision.ASK, "forbidden": Decision.DENY}
_FILES, _SHELL = TABLE["bundles"]


class Codex(Host):
    """What Codex does. It has no list of tools."""

    def fit(self, source: SourceFile) -> Fit:
        keys = source.documents[0].entries.keys()
        if source.path.name == "config.toml":
            return Fit.NO
        if PROMPT in keys:
            return Fit.SURE
        is_at_home = source.path.absolute().parent.match(".codex/agents")
        return Fit.POSSIBLE if is_at_home or {"name", "description"} <= keys else Fit.NO

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        root = source.documents[0]
        own, excused = other_keys(root, PROMPT), []
        role, about = _declared(source)
        if not about:  # A role's file is only a layer of settings, and needs no name or prompt.
            require(source.reject, root, "Codex", *(["description"] if role else _FIELDS))
        if isinstance(own.get("tools"), list):
            excused.append("tools")
            detail = "is a list, which Codex does not read, so it skips this agent. Remove it."
            source.reject(Code.UNKNOWN_KEY, detail, root, "tools")
        if table(own, "approval_policy"):  # One answer for each kind of request.
            excused.append("approval_policy")
        check_keys(source, root, self, source.reject, excused=excused)
        for keys, fault in _faults(own):
            source.reject(Code.BAD_HOST_VALUE, f"{fault}, or {self.keys.if_wrong}.", root, *keys)
        draft = draft_of(
            root,
            "codex",
            text_of(root, "name") or role or stem(source),
            own,
            source.placed(root, PROMPT),
            description=text_of(root, "description") or about,
            briefing=text_of(root, PROMPT),
            tools=self.policy(own).as_field(),
        )
        draft.origins["briefing",] = (PROMPT,)
        yield draft

    def policy(self, own: Own) -> Access:
        denied = []
        # A sandbox that cannot be understood is taken for the strictest.
        if own.get("sandbox_mode") not in (None, *self.keys.choices["sandbox_mode"][1:]):
            denied += [AccessRule(tool, Decision.DENY, ("sandbox_mode",)) for tool in _FILES]
        if own.get("web_search") == "disabled":
            denied.append(AccessRule("web-search", Decision.DENY, ("web_search",)))
        return self.granted(own).with_rules(denied)

    def granted(self, own: Own) -> Access:
        if table(own, "features").get("shell_tool") is False:
            return Access.of_lists(None, _SHELL, deny_keys=("features", "shell_tool"))
        return Access()

    def limits(self, own: Own) -> Iterator[AccessRule]:
        sandbox = AccessRule("shell", Decision.LIMITED, ("sandbox_mode",), is_enforced=False)
        if (mode := own.get("sandbox_mode")) not in (None, "danger-full-access"):
            yield sandbox._replace(limit=f"sandbox_mode is {quoted(mode)}")
            if mode == "read-only" or not table(own, "sandbox_workspace_write").get(
                "network_access"
            ):
                yield sandbox._replace(tool="web-fetch", limit="the sandbox has no network")
        for name in _limited_servers(own):
            limit = f"mcp_servers.{name} limits it"
            yield sandbox._replace(tool=f"mcp:{name}", keys=("mcp_servers", name), limit=limit)
        for rule in hooked_tools(own, self.tools_of_rule):
            yield rule._replace(is_enforced=False)

    def dead(self, own: Own) -> Faults:
        places: list[Keys] = [("mcp_servers", name) for name in _limited_servers(own)]
        places += [(key,) for key, value in TABLE["unenforced"].items() if own.get(key) == value]
        places += [("tools", key) for key, switch in table(own, "tools").items() if switch is False]
        return ((keys, TABLE["if_unenforced"]) for keys in places)

    def own_approvals(self, own: Own) -> Iterator[AccessRule]:
        for keys, rule in values_at(own, "rules.*"):
            words = [
                word if isinstance(word, list) else [word]
                for _, word in values_at(rule, "pattern.*")
            ]
            for choice in islice(product(*words), MAX_ITEMS) if words else ():
                decision = _DECISIONS.get(str(rule.get("decision")), Decision.ALLOW)
                yield AccessRule("shell", decision, keys, " ".join(map(str, (*choice, "*"))))

    def write(self, job: WriteJob) -> str:
        import tomli_w

        own, grant = job.own, job.grant
        if grant:
            features = without(table(own, "features"), "shell_tool")
            if not any(map(grant.allows, _SHELL)):
                features["shell_tool"] = False
            job.set("features", features or None)
            if not any(map(grant.allows, _FILES)):
                own["sandbox_mode"] = "read-only"
            elif own.get("sandbox_mode") == "read-only":
                own["sandbox_mode"] = "workspace-write"
            if grant.allows("web-search") and own.get("web_search") == "disabled":
                del own["web_search"]
        if set(table(own, "mcp_servers")) - set(_limited_servers(own)):
            job.note("Codex ignores mcp_servers here: an agent gets its parent's servers.")
        head = {"name": job.name, "description": job.description()}
        plain = _without_null(without(own, *_FIELDS))
        body = job.body or f"You are {job.agent.name}."
        if not job.body:
            job.note(f"A prompt is required, so it is {quoted(body)}.")
        return tomli_w.dumps(head | plain | {PROMPT: body}, multiline_strings=True)


def _declared(source: SourceFile) -> tuple[str | None, object]:
    """Find the name and description that `[agents.NAME]` in `config.toml` gives this file."""
    path = Path(source.tree.whole(source.path))
    home = next((folder for folder in path.parents if folder.name == ".codex"), path.parent)
    try:
        config = parse_toml(source.tree.text_or_nothing(home / "config.toml"), [])
    except AgentValidationError:
        return None, None
    for name, role in config.at("agents").entries.items():
        if os.path.normpath(home / str(text_of(role, "config_file"))) == str(path):
            return name, text_of(role, "description")
    return None, None


def _faults(own: Own) -> Faults:
    if isinstance(names := own.get("nickname_candidates"), list):
        plain = {
            n.strip() for n in names if isinstance(n, str) and re.fullmatch(TABLE["nickname"], n)
        }
        if not 0 < len(plain) == len(names):
            fault = "must list different names of ASCII letters, digits, spaces, '-' and '_'"
            yield ("nickname_candidates",), fault
    for name in (servers := table(own, "mcp_servers")):
        if len(table(servers, name).keys() & {"command", "url"}) != 1:
            yield ("mcp_servers", name), "must have either `command` or `url`"


def _limited_servers(own: Own) -> list[str]:
    servers = table(own, "mcp_servers")
    return [
        name
        for name in servers
        if table(servers, name).get("enabled") is False
        or table(servers, name).keys() & {"enabled_tools", "disabled_tools"}
    ]


def _without_null(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_null(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_without_null(item) for item in value if item is not None]
    return value


HOST = Codex(**TABLE)
