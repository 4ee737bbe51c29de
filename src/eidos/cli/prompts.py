"""`show` and `render`."""

import sys
from dataclasses import replace
from functools import partial
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.inputs import AgentId, AsJson, Context, FormatName, Paths, Reading
from eidos.cli.model_flags import Enriching
from eidos.cli.output import UsageError, note, print_json
from eidos.rendering import prompt


def show(
    *paths: Paths,
    agent: AgentId = None,
    reading: Reading | None = None,
    as_json: Annotated[bool, Parameter(name="--json", show=False)] = True,
) -> int:
    """Print agents as Eidos reads them, as a JSON list of descriptors.

    Example: `eidos show .claude/agents`
    """
    found = (reading or Reading()).agents(paths, agent)
    print_json([descriptor.to_dict() for descriptor, _ in found.agents])
    return found.status


def render(
    *paths: Paths,
    agent: AgentId = None,
    format: Annotated[FormatName, Parameter(help="What to render.")] = "markdown",
    endpoint: Annotated[str | None, Parameter(help="The URL for a card to give.")] = None,
    context: Context | None = None,
    enriching: Enriching | None = None,
    require_enriched: Annotated[
        bool,
        Parameter(group="Models", help="Exit with 1 if any section keeps its structural text."),
    ] = False,
    reading: Reading | None = None,
    as_json: AsJson = False,
) -> int:
    """Render agents as a Markdown prompt, a prose prompt or an A2A card.

    Example: `eidos render reviewer.yaml --format prose --goal "Review change 42"`
    """
    reading, task = reading or Reading(), (context or Context()).build(format)
    enriching, vocabularies = enriching or Enriching(), reading.vocabularies()
    if enriching.model is None and require_enriched:
        raise UsageError("--require-enriched needs a model. Add --model.")
    if enriching == Enriching():
        render_one = partial(prompt.render, vocabularies=vocabularies)
    else:
        render_one = partial(enriching.renderer(vocabularies).render)
    found = reading.agents(paths, agent)
    results: list[prompt.RenderedPrompt] = []
    for descriptor, warnings in found.agents:
        placed = descriptor if endpoint is None else descriptor.replace(endpoint=endpoint)
        if enriching.model and sys.stderr.isatty():
            note(f"[{len(results) + 1}/{len(found.agents)}] {descriptor.id}: asking the model")
        result = render_one(placed, task)
        for warning in result.warnings:
            note(f"{descriptor.id}: warning: {warning}")
        if enriching.model and not (result.enriched or result.fallbacks):
            note(f"{descriptor.id}: there is nothing here that a model may reword.")
        if not as_json:
            if len(found.agents) > 1:
                print(f"\n==> {descriptor.id} <==" if results else f"==> {descriptor.id} <==")
            print(result.content)
        results.append(replace(result, warnings=(*warnings, *result.warnings)))
    if as_json:
        print_json([result.to_dict() for result in results])
    fell_back = require_enriched and any(result.fallbacks for result in results)
    return 1 if fell_back else found.status
