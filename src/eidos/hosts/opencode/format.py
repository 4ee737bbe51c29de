"""OpenCode's agents: `.opencode/agents/ID.md`, and the entries of `opencode.json`."""

import re
from collections.abc import Iterator
from pathlib import Path

from eidos.descriptor.values import MAX_ITEMS
from eidos.errors import AgentValidationError
from eidos.hosts.access import Access, Decision
from eidos.hosts.checks import broken_yaml, check_first_line, check_keys, fail_for, loses_a_limit
from eidos.hosts.header import draft_of, header_of, is_document, other_keys, text_of
from eidos.hosts.host import JSON, Fit, Host
from eidos.hosts.job import LossKind, WriteJob
from eidos.hosts.opencode import rules
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import Faults, Own
from eidos.problems import Code
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText


class OpenCode(Host):
    """What version 1 does, and how version 2 spells the same."""

    limits = staticmethod(rules.limits)
    own_approvals = staticmethod(rules.own_approvals)
    dead = staticmethod(rules.dead_restrictions)
    spell_neutral = spell_denied = staticmethod(rules.spell)

    def fit(self, source: SourceFile) -> Fit:
        if source.suffix in JSON:
            return Fit.SURE if source.path.stem == "opencode" and _configured(source) else Fit.NO
        header = header_of(source)
        has_rules = header.at("permission").entries or header.at("tools").entries
        has_mode = text_of(header, "mode") in self.keys.choices["mode"]
        if (has_rules or has_mode) and not is_document(header):
            return Fit.SURE
        is_at_home = ".opencode" in source.path.absolute().parts and not source.path.stem.isupper()
        has_keys = header.entries.keys() & {"description", "tools", "permissions"}
        return Fit.POSSIBLE if has_keys or is_at_home else Fit.NO

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        if source.suffix in JSON:
            for key, node in _configured(source).items():
                yield self._draft(source, node, key, PlacedText())
            return
        header = header_of(source)
        if (problems := broken_yaml(source)) and _is_beyond_repair(source):
            fail_for(
                source, problems[0], "OpenCode fails to load this agent, or runs it with every tool"
            )
        check_first_line(source, self.product)
        yield self._draft(source, header, _path_id(source.path), source.body)

    def _draft(
        self, source: SourceFile, header: Node, key: str, body: PlacedText
    ) -> DescriptorDraft:
        own = other_keys(header)
        # The default differs between versions, so a built file must always say it.
        is_mode = any(map(source.path.absolute().parent.match, rules.TABLE["mode_folders"]))
        is_primary = is_mode or rules.has_second_version(own) or "system" in own
        own.setdefault("mode", "primary" if is_primary else "all")
        for prompt in ("prompt", "system"):
            if not body.text and isinstance(own.get(prompt), str):
                body = source.file.placed(header.entries[prompt], own.pop(prompt).strip())
                if "{file:" in body.text and source.suffix not in JSON:
                    detail = (
                        "names a file, which OpenCode reads only for opencode.json. Paste it here."
                    )
                    source.warn(Code.NOT_CARRIED, detail, header, prompt)
        written = rules.rules_of(own)
        if len(written) > MAX_ITEMS:
            detail = f"The agent has {len(written):,} permission rules. Keep at most {MAX_ITEMS}."
            source.error(Code.TOO_LONG, detail, header)
            written = []
        check_keys(source, header, self, source.reject)
        if not isinstance(own.get("permissions", []), list):
            detail = "is not a list, so OpenCode applies none of it. Did you mean 'permission'?"
            is_a_limit = loses_a_limit(header, "permissions", "permission", self)
            note = source.fail if is_a_limit else source.warn
            note(Code.BAD_HOST_VALUE, detail, header, "permissions")
        name, tools = text_of(header, "name") or key, rules.policy(written).as_field()
        return draft_of(header, "opencode", name, own, body, tools=tools)

    def policy(self, own: Own) -> Access:
        return rules.policy(rules.rules_of(own))

    def granted(self, own: Own) -> Access:
        return rules.policy(rules.live_rules(own))

    def side_effects(self, own: Own) -> Iterator[str]:
        rights = self.granted(own)
        shuts_a_server = rights.allow is not None or rules.servers_in(rights.deny)
        if shuts_a_server and rights.allows("read") and not rules.resource_rules(own):
            yield (
                '`read` also reads the resources of every MCP server, unless it has "mcp:*": deny.'
            )

    def confined(self, own: Own) -> str | None:
        return "it is switched off" if own.get("disable") or own.get("disabled") else None

    def callees(self, own: Own) -> Faults:
        for rule in rules.rules_of(own):
            is_named = "*" not in rule.pattern and rule.pattern not in self.built_in
            if rule.tool == "task" and rule.decision > Decision.DENY and is_named:
                yield rule.keys, rule.pattern

    def write(self, job: WriteJob) -> str:
        own = job.own
        if job.grant:
            permission = rules.permission(job.grant, own, self.spell)
            own.pop("tools", None)
            if rules.has_second_version(own):
                del own["permissions"]
            if permission and "disabled" in own:
                own["disable"] = own.pop("disabled")
            for key in rules.TABLE["second_version"] if permission else ():
                if own.pop(key, None) is not None:
                    job.note(f"{key} is left out: it would make version 2 ignore the rules.")
            job.set("permission", permission or None)
            if permission.get("*") == "deny" and set(map(str, permission.values())) != {"deny"}:
                detail = (
                    "An agent's `allow` overrides your own rules in OpenCode, such as the prompt "
                    "before a .env file is read."
                )
                job.note(detail, LossKind.RIGHTS)
            for key in permission:
                if key.endswith("_*"):
                    job.note(
                        f"{key} also matches any MCP server whose name starts with {key[:-1]}.",
                        LossKind.RIGHTS,
                    )
        name = None if _path_id(job.path) == job.name else job.name
        return job.page(
            name=name, description=job.agent.description, mode=own.get("mode", "subagent")
        )


def _path_id(path: Path) -> str:
    """Give the id of a file's place: `team/reviewer` for `agents/team/reviewer.md`."""
    whole = path.absolute().with_suffix("").as_posix()
    return re.sub(r"(?s)^(?:.*/\.?opencode/agents?/|.*/)", "", whole)


def _configured(source: SourceFile) -> dict[str, Node]:
    root = source.documents[0]
    return root.entries.get("agent", root.at("agents")).entries


def _is_beyond_repair(source: SourceFile) -> bool:
    """Mend a header as OpenCode does: an unquoted value that holds a colon is taken as text."""
    mended = re.sub(r"""(?m)^(\w+): *+(?=.*:)([^'"])""", r"\1: |-\n  \2", source.text)
    again = SourceFile(source.path, mended, [])
    try:
        repaired = header_of(again)
    except AgentValidationError:
        return True
    # That also spoils a mapping on one line, such as `permission: {bash: deny}`.
    mappings = (key for key, node in header_of(source).entries.items() if node.entries)
    return any(not repaired.at(key).entries for key in mappings) or bool(broken_yaml(again))


HOST = OpenCode(**rules.TABLE)
