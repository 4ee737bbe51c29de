"""`show` and `render`."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.fleet.flags import AtLabel, Stored, agents_named
from eidos.cli.inputs import AgentId, AsJson, Context, FormatName, Paths, ReadingFlags
from eidos.cli.model_flags import Enriching
from eidos.cli.output import UsageError, note, print_json
from eidos.cli.progress import working


def show(
    *paths: Paths,
    agent: AgentId = None,
    label: AtLabel = None,
    stored: Stored = Stored(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: Annotated[bool, Parameter(name="--json", show=False)] = True,
) -> int:
    """Print agents as Eidos reads them, as a JSON list of descriptors.

    Example: `eidos show .claude/agents`
    """
    found = agents_named(paths, agent, label, stored, reading)
    print_json([descriptor for descriptor, _ in found.agents])
    return found.status


def render(
    *paths: Paths,
    agent: AgentId = None,
    format: FormatName = "markdown",
    endpoint: str | None = None,
    context: Context = Context(),
    enriching: Enriching = Enriching(),
    require_enriched: Annotated[bool, Parameter(group="Models")] = False,
    label: AtLabel = None,
    stored: Stored = Stored(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Render agents as a Markdown prompt, a prose prompt or an A2A card.

    Example: `eidos render reviewer.yaml --format prose --goal "Review change 42"`

    Args:
        format: What to render.
        endpoint: The URL for a card to give.
        require_enriched: Exit with 1 if any section keeps its structural text.
    """
    # Only now: once pydantic is loaded, cyclopts builds a validator for every flag that it parses.
    from eidos.rendering import prompt

    task = context.build(format)
    if enriching.model is None and require_enriched:
        raise UsageError("--require-enriched needs a model. Add --model.")
    found = agents_named(paths, agent, label, stored, reading)
    render_one: Callable[..., prompt.RenderedPrompt]
    if enriching == Enriching():  # Spares the import of all that a model needs.
        render_one = partial(prompt.render, vocabularies=found.vocabularies)
    else:
        render_one = enriching.renderer(found.vocabularies).render
    context.warn_of_unused_variables(found)
    results: list[prompt.RenderedPrompt] = []
    for descriptor, warnings in found.agents:
        placed = descriptor if endpoint is None else descriptor.replace(endpoint=endpoint)
        asking = (
            f"Asking the model about {descriptor.id}, {len(results) + 1} of {len(found.agents)}"
        )
        with working(asking) if enriching.model else nullcontext():
            result = render_one(placed, task)
        for warning in result.warnings:
            note(f"{descriptor.id}: warning: {warning}")
        if enriching.model and not (result.enriched or result.fallbacks):
            note(f"{descriptor.id}: there is nothing here that a model may reword.")
        if not as_json:
            if len(found.agents) > 1:
                print(f"\n==> {descriptor.id} <==" if results else f"==> {descriptor.id} <==")
            print(result.content)
        revision = found.revisions[len(results)] if found.revisions else None
        results.append(replace(result, warnings=(*warnings, *result.warnings), revision=revision))
    if as_json:
        print_json(results)
    fell_back = require_enriched and any(result.fallbacks for result in results)
    return 1 if fell_back else found.status
