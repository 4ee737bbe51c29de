"""A descriptor as a host's file.

Each text is read back by the host's own reader, and judged by what that finds. So a writer's slip
cannot widen a permission unnoticed.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext
from eidos.descriptor.frozen import thaw
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.access import Access, covers
from eidos.hosts.header import names_in
from eidos.hosts.host import PLUGIN, REJECTED, Host
from eidos.hosts.job import Losses, LossKind, WriteJob, body_of
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.hosts.permissions.fitting import Fitting
from eidos.hosts.registry import HOSTS, host_of
from eidos.hosts.source import KNOWN_AS, SourceFile, known_as
from eidos.hosts.tables import without
from eidos.phrasing import quoted, series
from eidos.problems import errors_in
from eidos.project.reading import read_source
from eidos.project.scope import home_root
from eidos.rendering.facts import facts
from eidos.rendering.variables import filled


class Borrowing(NamedTuple):
    """Another host that runs a file, and the tools that it adds without having been accepted."""

    host: Host
    gains: tuple[str, ...]
    reading: AgentDescriptor
    """The file as that host reads it."""

    def is_run(self, own_files: Iterable[tuple[Path, AgentDescriptor]]) -> bool:
        """Tell whether the host runs the file: none of its own has that file name or name."""
        for path, own in own_files:
            is_namesake = own.id == self.reading.id or own.name == self.reading.name
            if is_namesake and self.host.prevails(path, own):
                return False
        return True

    def __str__(self) -> str:
        return (
            f"{self.host.product} runs this file too, and gives it {series(self.gains)}, unless "
            f"the agent has a file for {self.host.name} that loads and has its name."
        )


def borrowings(agent: AgentDescriptor, target: str, text: str, path: Path) -> Iterator[Borrowing]:
    """List the hosts that would run the agent's file for `target` with more than it declares."""
    for host in HOSTS.values():
        if not host.tool_keys or target not in host.borrows or not home_root(path, target):
            continue
        fitting = Fitting(agent, host)
        if fitting.allows_everything:
            continue
        for loaded in read_source(SourceFile(path, text, []), host).agents:
            gained = fitting.widenings(granted_rights(loaded.agent, host.name))
            # Where a host's own spelling means nothing to the other, it gives nothing.
            real = [tool for tool in gained if not tool.startswith(f"{host.name}:")]
            if gains := tuple(tool for tool in real if not covers(fitting.accepted, tool)):
                yield Borrowing(host, gains, loaded.agent)


_OURS = (KNOWN_AS, REJECTED, PLUGIN)  # Among a host's keys, but in none of its files.
_NO_CONTEXT = AgentPromptContext.model_construct()  # A build needs no validator of contexts.


class Written(NamedTuple):
    """A host's file, and how it differs from its descriptor."""

    text: str
    reading: AgentDescriptor | None
    """The file as it reads back."""
    losses: Losses
    widenings: Mapping[str, str] = {}
    """What it allows beyond the descriptor, accepted or not, each with the reason."""
    refusal: str | None = None
    """Why it must not be written."""
    borrowed: tuple[Borrowing, ...] = ()
    unaccepted: tuple[str, ...] = ()
    """The widenings for which it is refused."""
    rejections: tuple[str, ...] = ()
    """Why its host would not load it."""

    @property
    def emptied(self) -> str | None:
        """The one of them that says that the agent gets none of its tools."""
        return next((text for text, kind in self.losses.items() if kind is LossKind.EMPTIED), None)


def confinement(agent: AgentDescriptor, target: str) -> str | None:
    """Say why another host's agent must not come to life on this one."""
    for name, own in agent.hosts.items():
        if name != target and (reason := host_of(name).confined(own)):
            return f"It is not built for {target}, since in hosts.{name} {reason}."
    return None


def write(
    agent: AgentDescriptor,
    target: str,
    name: str,
    path: Path,
    vocabularies: Vocabularies = None,
    *,
    former: str | None = None,
) -> Written:
    """Make the file for an agent that is to be called `name`, and to lie at `path`.

    `former` is the prompt in the file that lies there now.
    """
    host = HOSTS[target]
    agent = uncommented(agent, former or "")
    stated = facts(agent, vocabularies=vocabularies)

    def attempt(fitting: Fitting | None) -> Written:
        """Write the file and read it back. Without a fitting, its own keys stay as they are."""
        losses, own = Losses(), thaw(own_keys(agent, target))
        grant = fitting.grant(losses) if fitting else None
        job = WriteJob(
            agent, known_as(agent, target), name, path, stated, own, grant, losses, former
        )
        source = SourceFile(path, host.write(job), [])
        file = read_source(source, host)
        losses |= dict.fromkeys(_left_behind(job, host), LossKind.FORM)
        faults = [problem.message for problem in (*errors_in(file.problems), *source.rejections)]
        reading = file.agents[0].agent if file.agents else None
        return Written(source.text, reading, losses, rejections=(*faults, *job.rejections))

    fitting = Fitting(agent, host) if host.tool_keys else None
    written = _with_tools(agent, fitting, attempt) if fitting else attempt(None)
    reading, losses = written.reading, written.losses
    if written.rejections or reading is None:
        faults = " ".join(written.rejections[:3])
        return written._replace(refusal=f"{host.product} would reject the file: {faults}")
    if fitting is None:
        return written
    if plugin := agent.hosts.get(target, {}).get(PLUGIN):  # Wherever this copy of it lies.
        reading = reading.replace(hosts={target: {PLUGIN: plugin, **reading.hosts.get(target, {})}})
    widenings = fitting.widenings(granted_rights(reading, target))
    losses |= pitfalls(reading, target)
    losses |= dict.fromkeys(fitting.soft_losses(), LossKind.RIGHTS)
    for reason in dict.fromkeys(widenings.values()):
        tools = [tool for tool in widenings if widenings[tool] == reason]
        losses[f"It gains {series(tools)}, though {reason}."] = LossKind.RIGHTS
    refused = tuple(tool for tool in widenings if not covers(fitting.accepted, tool))
    refusal = _widening(refused, fitting) if refused else written.emptied
    borrowed = tuple(borrowings(agent, target, written.text, path))
    return Written(written.text, reading, losses, widenings, refusal, borrowed, refused)


def uncommented(agent: AgentDescriptor, former: str) -> AgentDescriptor:
    """Take out the `eidos:` comments, unless the `former` prompt has all those of the briefing."""
    bare = filled(agent, _NO_CONTEXT)
    if bare.briefing == agent.briefing:
        return bare
    comments = set((agent.briefing or "").split("\n")) - set((bare.briefing or "").split("\n"))
    return bare.replace(briefing=agent.briefing) if comments <= set(former.split("\n")) else bare


def pitfalls(reading: AgentDescriptor, target: str) -> Losses:
    """List what a host does with one of its files that the file does not lead one to expect."""
    dead = HOSTS[target].dead(reading.hosts.get(target, {}))
    losses = {f"{'.'.join(map(str, keys))} {detail}": LossKind.UNENFORCED for keys, detail in dead}
    if shadowing := reserved_name(reading, target):
        losses[shadowing] = LossKind.RIGHTS
    return losses


def reserved_name(reading: AgentDescriptor, target: str) -> str | None:
    """Say what happens to an agent that has the name of one of the host's own, if it has."""
    host = HOSTS[target]
    if (name := host.called(reading)) not in host.reserved:
        return None
    return (
        f"{host.product} runs its built-in agent {quoted(name)} in place of this one, with its "
        "own prompt and tools. Rename the agent."
    )


def _with_tools(
    agent: AgentDescriptor, fitting: Fitting, attempt: Callable[[Fitting | None], Written]
) -> Written:
    """Keep the host's own tool keys if they say the right thing, or else write new ones."""
    if own_keys(agent, fitting.host.name).keys().isdisjoint(fitting.host.tool_keys):
        return attempt(fitting)
    kept = attempt(None)
    old = declared_rights(kept.reading) if kept.reading else Access()
    if kept.reading and fitting.is_plain and old.names_the_same(fitting.rights):
        leaks = fitting.widenings(granted_rights(kept.reading, fitting.host.name))
        if all(covers(fitting.accepted, tool) for tool in leaks):
            return kept
    fresh = attempt(fitting)
    if fresh.reading and (gained := declared_rights(fresh.reading).beyond(old)):
        detail = f"`tools` overrides hosts.{fitting.host.name}, which withheld {series(gained)}."
        fresh.losses[detail] = LossKind.RIGHTS
    return fresh


def with_new_keys(
    agent: AgentDescriptor, target: str, former: list[AgentDescriptor]
) -> AgentDescriptor:
    """Add the keys that a new file gets. A file that is there keeps them only if it has them."""
    new = HOSTS[target].new_keys
    if not new or any(not new.items() <= own_keys(found, target).items() for found in former):
        return agent
    return agent.replace(hosts={**agent.hosts, target: {**new, **agent.hosts.get(target, {})}})


def is_rejected(agent: AgentDescriptor, target: str) -> bool:
    """Tell whether a host does not load the file that an agent was read from."""
    return bool(agent.hosts.get(target, {}).get(REJECTED))


def own_keys(agent: AgentDescriptor, target: str) -> dict[str, Any]:
    """Give the keys that belong in the host's file."""
    return without(agent.hosts.get(target, {}), *_OURS)


def _widening(tools: tuple[str, ...], fitting: Fitting) -> str:
    names = (json.dumps(name) if ":" in name else name for name in (*fitting.accepted, *tools))
    rules = (rule for rule in fitting.rights.limiting if rule.keys[0] == "constraints")
    limits = {rule.tool: f"{rule.tool} ({rule.limit})" for rule in rules}
    shown = series([limits.get(tool, tool) for tool in tools])
    return (
        f"The file would allow more than the descriptor: {shown}. Change `tools`, or add "
        f"`accept_widening: {{{fitting.host.name}: [{', '.join(names)}]}}`."
    )


def _left_behind(job: WriteJob, host: Host) -> Iterator[str]:
    """List what the file does not carry of the descriptor, tools aside."""
    agent, name, product = job.agent, job.name, host.product
    if name != job.known_as and host.stores_id:
        yield f"It is renamed from {quoted(job.known_as)} to {quoted(name)}."
    if name in host.built_in:
        yield f"It replaces {product}'s built-in agent {quoted(name)}."
    has_name = host.shows_name or agent.name == name
    if lost := [f for f in dict.fromkeys(host.omitted(job)) if not (f == "name" and has_name)]:
        yield f"{product} has no place for {series(lost)}."
    for other, own in without(agent.hosts, host.name).items():
        # These are said anew, unless they hold rules that even their own host does not apply.
        carried = {*_OURS, "display_name"}
        carried.update(host_of(other).tool_keys or ("tools",))
        carried.update({"model"} & job.own.keys())
        carried -= {"permissions", "memory", "features"}
        if keys := [f"hosts.{other}.{key}" for key in own if key not in carried]:
            yield f"Only {other} gets {series(keys)}."
        if own.get(REJECTED):
            yield f"Its file for {other} does not load, and this one does."
    if agent.variables:
        marks = series([f"{{{variable}}}" for variable in agent.variables])
        yield f"{product} has no variables, so nothing fills {marks}."


def is_original(
    agent: AgentDescriptor, target: str, found: AgentDescriptor, vocabularies: Vocabularies = None
) -> bool:
    """Whether a host's file says just what the descriptor says, however the host takes it."""
    bare = uncommented(agent, "")
    if bare is not agent and uncommented(found, "") == found:  # It was built without them.
        agent = bare
    host = HOSTS[target]
    own = own_keys(with_new_keys(agent, target, [found]), target)
    if _ordered(own) != _ordered(own_keys(found, target)):
        return False
    if not host.tool_keys:  # The file holds fields, and no prompt or tools.
        aside = {"id", "hosts", "accept_widening"}
        return agent.model_dump(exclude=aside) == found.model_dump(exclude=aside)
    body, fitting = found.briefing or "", Fitting(agent, host)
    return (
        (known_as(agent, target), agent.description) == (found.id, found.description)
        and (agent.name == found.name or not host.shows_name)
        and fitting.is_plain
        and fitting.rights.names_the_same(declared_rights(found))
        and body_of(facts(agent, vocabularies=vocabularies), body) == body
    )


def mean_the_same(first: AgentDescriptor, other: AgentDescriptor, target: str) -> bool:
    """Tell whether two files of one host differ in nothing but their layout."""

    def meaning(agent: AgentDescriptor) -> object:
        own = own_keys(agent, target)
        for key in ("tools", "disallowedTools"):  # The same in any order, as text or as a list.
            if isinstance(own.get(key), str | tuple):
                own[key] = sorted(names_in(own, key))
        return agent.model_dump(exclude={"hosts", "tools"}), _ordered(own)

    return meaning(first) == meaning(other) and declared_rights(first).names_the_same(
        declared_rights(other)
    )


def _ordered(own: Mapping[str, Any]) -> dict[str, str]:
    """Keys to compare. Within a value the order counts, since the last rule may win."""
    return {key: json.dumps(value) for key, value in own.items()}
