"""What a run keeps of each case, and the gate that the case must pass."""

from statistics import fmean
from typing import Self

from pydantic import Field

from eidos.descriptor.context import RenderFormat
from eidos.descriptor.record import Record
from eidos.evals.rubric import MEAN, Floors, Score, dimensions_for
from eidos.models.chat import ChatReply
from eidos.phrasing import brief, some_of


class Usage(Record):
    """Calls to a model, and the tokens that its replies reported."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    @classmethod
    def of(cls, *replies: ChatReply) -> Self:
        """What these replies cost."""
        return cls(
            calls=len(replies),
            input_tokens=sum(reply.input_tokens or 0 for reply in replies),
            output_tokens=sum(reply.output_tokens or 0 for reply in replies),
        )


class Finding(Record):
    """Why a dimension lost points."""

    dimension: str
    note: str
    quote: str = ""


class Verdict(Record):
    """A judge's scores for one text, or its failure. Never both."""

    scores: dict[str, Score] = Field(default_factory=dict)
    unscored: dict[str, str] = Field(default_factory=dict)
    """Why each dimension with no score has none."""
    findings: tuple[Finding, ...] = ()
    error: str | None = None
    usage: Usage | None = None


class Judged(Record):
    """A verdict, with what verification found in the same text."""

    verdict: Verdict
    missing: dict[str, str] = Field(default_factory=dict)
    """The id of each fact that the text does not state, with the words that it lacks."""
    unsupported: tuple[str, ...] = ()
    lost_rules: tuple[str, ...] = ()
    """What the text does to each rule of the case's original that it does not keep."""
    by_construction: tuple[str, ...] = ()
    """The dimensions that could score nothing but 5, since the text is Eidos's own render."""


class Candidate(Record):
    """A text to judge, with the fallbacks and cost of any model that worded it."""

    text: str
    enriched: bool = False
    fallbacks: tuple[tuple[str, str], ...] = ()
    """Each section that kept its structural text, and why."""
    failure: str | None = None
    """How the model or its checker failed, if one did. Another try could then go better."""
    usage: Usage | None = None


class Trial(Candidate, Judged):
    """A text, judged."""


class Result(Record):
    """One case, as it came out."""

    index: int
    """Its place among the run's cases."""
    id: str
    format: RenderFormat
    floors: Floors
    original: str | None = None
    trial: Trial
    """The text that must pass: the model's wording, where a model was asked."""
    structural: Trial | None = None
    """The same case without the model, where one was asked."""

    @property
    def error(self) -> str | None:
        """Why the case has no scores."""
        return self.trial.verdict.error or (self.structural or self.trial).verdict.error

    @property
    def scores(self) -> dict[str, float]:
        """Each dimension that was scored, their `mean`, and `proximity` if there is an original."""
        return {} if self.error else self.scores_of(self.trial)

    def scores_of(self, trial: Trial) -> dict[str, float]:
        """`scores`, for either of the case's texts."""
        scores = trial.verdict.scores
        scored = [scores[name] for name in dimensions_for(self.format) if name in scores]
        return scores | ({MEAN: round(fmean(scored), 3)} if scored else {})

    @property
    def low(self) -> dict[str, float]:
        """The scores that are under their floors."""
        return {name: score for name, score in self.scores.items() if score < self.floors.of(name)}

    @property
    def failures(self) -> list[str]:
        """Every reason for which the case fails the gate."""
        reasons = [f"error: {self.error}"] if self.error else []
        if missing := list(self.trial.missing):
            reasons.append(f"incomplete: it lacks {some_of(missing)}")
        reasons += self.trial.lost_rules
        for name, score in self.low.items():
            reason = f"{name} is {score:g}, under its floor of {self.floors.of(name):g}"
            first = next((f for f in self.trial.verdict.findings if f.dimension == name), None)
            if first:
                reason += f". {first.note}" + (f' "{brief(first.quote)}"' if first.quote else "")
            reasons.append(reason)
        return reasons

    @property
    def passed(self) -> bool:
        """Whether it was judged, is complete, lost no rule and reaches every floor."""
        return not self.failures
