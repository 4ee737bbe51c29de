"""What a repository's settings can say."""

from collections.abc import Collection, Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.frozen import FrozenDict
from eidos.descriptor.guards import Guard
from eidos.descriptor.record import Record, invalid, optional
from eidos.descriptor.tools import ToolName
from eidos.descriptor.values import Identifier, Items, Line, Link, Names, Text
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.registry import TARGETS
from eidos.phrasing import choose_from, quoted
from eidos.problems import Code, codes_named, suggest_rule

MAX_PROMPT = 30_000


def _one_of(hosts: Collection[str], kind: str) -> AfterValidator:
    def check(name: str) -> str:
        if name not in hosts:
            detail = f"is {quoted(name)}, which is not {kind}. {choose_from(name, hosts)}"
            raise invalid(Code.INVALID_VALUE, detail)
        return name

    return AfterValidator(check)


def _known_rule(name: str) -> str:
    if not codes_named(name):
        raise invalid(
            Code.INVALID_VALUE, f"is {quoted(name)}, which is not a rule. {suggest_rule(name)}"
        )
    return name


_Target = Annotated[str, _one_of(TARGETS, "a host that Eidos writes")]
_CodingHost = Annotated[str, _one_of(CODING_HOSTS, "a host with tools and models")]
_Frozen = AfterValidator(FrozenDict)
_RuleId = Annotated[str, AfterValidator(_known_rule)]


class ProjectGuard(Guard):
    """A guard for every agent of a project, the main one included."""

    rule: Text = Field(description="Words that pick out one rule, in any document.")


class Settings(Record):
    """What the commands do when their flags do not say."""

    sources: Items[Link] = optional("The descriptors: files or folders. Default: agents.", ())
    targets: Names[_Target] = optional("The hosts to build for.", ())
    only: Annotated[Mapping[Identifier, Names[_Target]], _Frozen] = optional(
        "By id, the agents that a build without `--target` takes to fewer hosts.", FrozenDict()
    )
    out: Link = optional("The folder that holds the hosts' folders.", ".")
    exclude: Items[Link] = optional("Patterns, as in `.gitignore`, that no scan enters.", ())
    prompts: Items[Link] = optional("Such patterns for an application's own prompt files.", ())
    fail_on: Items[Line] = optional("The kinds of change that also fail `review`.", ())
    include: Items[Link] = optional("Files of shared text or constraints for every agent.", ())
    accept_widening: Annotated[Mapping[_CodingHost, Names[ToolName]], _Frozen] = optional(
        "As in a descriptor, for every agent.", FrozenDict()
    )
    models: Annotated[Mapping[_CodingHost, Annotated[Mapping[Line, Line], _Frozen]], _Frozen] = (
        optional("By host, its model for another host's.", FrozenDict())
    )
    vocabularies: Items[Link] = optional("Vocabulary files to add, for every command.", ())
    ignore: Names[_RuleId] = optional("The warnings to leave out, by rule or code.", ())
    baseline: Link | None = optional("A file of known findings, which `check` leaves out.")
    max_prompt_characters: int = Field(
        default=MAX_PROMPT, gt=0, description=f"`check` warns above this. Default: {MAX_PROMPT:,}."
    )

    guards: Items[ProjectGuard] = optional(
        "[Guards](guards.md) for every agent, the main one included.", ()
    )

    def applied(self, agent: AgentDescriptor, target: str) -> AgentDescriptor:
        """The agent as it is built for a host, with what is decided here for every agent."""
        changes: dict[str, object] = {}
        if accepted := self.accept_widening.get(target):
            tools = dict.fromkeys((*agent.accept_widening.get(target, ()), *accepted))
            changes["accept_widening"] = {**agent.accept_widening, target: list(tools)}
        models, own = self.models.get(target, {}), agent.hosts.get(target, {})
        named = (keys.get("model") for keys in agent.hosts.values())
        names = (name for some in named for name in (some if isinstance(some, tuple) else [some]))
        model = next((models[str(name)] for name in names if str(name) in models), None)
        if model and "model" not in own:
            changes["hosts"] = {**agent.hosts, target: {**own, "model": model}}
        return agent.replace(**changes) if changes else agent
