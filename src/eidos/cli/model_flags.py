"""The flags that choose a model and a checker."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from eidos.cli.output import as_usage
from eidos.models.chat import CAP_VARIABLE, DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from eidos.descriptor.vocabulary import Vocabularies
    from eidos.enrichment.renderer import Renderer
    from eidos.prose.checkers import Checker

Timeout = Annotated[
    float,
    Parameter(help="Seconds for a model call and its retries.", validator=validators.Number(gt=0)),
]
MaxTokens = Annotated[
    int | None,
    Parameter(
        help="The cap on a reply's tokens, thinking included. Default: room for both.",
        validator=validators.Number(gte=1, lt=10**7),
    ),
]


@Parameter(name="*", group="Models")
@dataclass(frozen=True)
class Checking:
    """How a text is verified.

    Args:
        checker: What judges a paraphrase: words, nli, nli:NAME_OR_FOLDER or a model.
    """

    checker: str = "words"
    timeout: Timeout = DEFAULT_TIMEOUT
    max_tokens: MaxTokens = None

    def build(self) -> "Checker":
        """The checker that these flags name."""
        from eidos.verification.checker_specs import checker_for

        if self.max_tokens:  # Every client reads it: the checker's, the model's and the judge's.
            os.environ[CAP_VARIABLE] = str(self.max_tokens)
        with as_usage("--checker"):
            return checker_for(self.checker, self.timeout)


@Parameter(name="*", group="Models")
@dataclass(frozen=True)
class Enriching(Checking):
    """Which model rewords a render.

    Args:
        model: Reword with ollama:NAME, openai:NAME, claude-cli or PROVIDER:NAME.
        no_cache: Neither read nor write cached rewrites.
    """

    model: str | None = None
    no_cache: bool = False

    def renderer(self, vocabularies: "Vocabularies") -> "Renderer":
        """The renderer that these flags describe."""
        from eidos.enrichment.renderer import Renderer

        checker = self.build()
        with as_usage("--model"):
            return Renderer(
                self.model,
                checker=checker,
                timeout=self.timeout,
                cache=not self.no_cache,
                vocabularies=vocabularies,
            )
