"""`calibrate`: how often a judge finds a defect that is known to be there, and one that is not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from random import Random

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import RenderFormat
from eidos.errors import EidosError
from eidos.evals.case import Case
from eidos.evals.defects import edited, opens_with_you
from eidos.evals.evaluating import Evaluation
from eidos.evals.intervals import Json, share_of
from eidos.evals.judging import Subject
from eidos.evals.reports.outcome import Report
from eidos.evals.reports.wording import calibration_text
from eidos.evals.rubric import (
    COMPLETENESS,
    CONCISENESS,
    FIDELITY,
    MEAN,
    SECOND_PERSON,
    dimensions_for,
    measures_for,
)
from eidos.evals.run import Run
from eidos.evals.runner import as_function
from eidos.evals.suite import BUILTIN, Sources, load_cases
from eidos.models.blocking import blocking
from eidos.rendering.prompt import rendered
from eidos.verification.verifying import verify

OTHER_AGENT = "other_agent"
_SHOWS_IN = {
    "dropped": {FIDELITY, COMPLETENESS},
    "invented": {FIDELITY},
    "negated": {FIDELITY, COMPLETENESS},
    "third_person": {SECOND_PERSON},
    "padding": {CONCISENESS},
    "markdown_in_prose": {CONCISENESS},
    OTHER_AGENT: {FIDELITY, COMPLETENESS},
}
"""Each kind of defect, and the dimensions that it should lower. Any other kind is a control."""


class Calibration(Report):
    """The outcome of `calibrate`. Printed, it is the terminal's report."""

    def __str__(self) -> str:
        return calibration_text(self._report)


@dataclass
class Calibrating(Evaluation):
    """Plant each kind of defect in each case's render, and judge those beside clean controls.

    A defect counts as detected only if the dimension that it bears on falls under its floor: the
    completeness check earns a judge nothing.
    """

    sources: Sources = BUILTIN
    _: KW_ONLY
    seed: int = 0
    min_detection: float = 0.95
    max_false_alarms: float = 0.05

    def _cases(self) -> Iterator[Case]:
        good, self._skipped = [], []
        for case in super()._cases():
            text = rendered(case.agent, case.task, self.vocabularies).content
            if verify(case.agent, text, case.task, vocabularies=self.vocabularies).complete:
                good.append(Subject(case, text, self.vocabularies))
            else:
                self._skipped.append(case.id)
        if self._skipped and not good:
            raise EidosError("No case has a complete render. Give each capability a description.")
        return planted(good, self.seed)

    async def outcome(self) -> Calibration:  # type: ignore[override]
        """Judge the planted cases, and count what was found."""
        report = _report(await super().outcome())
        detection, alarms = report["detection"], report["false_alarms"]
        passed = (
            not (report["errors"] or report["unread"])
            and detection["hits"] >= self.min_detection * detection["count"]
            and alarms["hits"] <= self.max_false_alarms * alarms["count"]
        )
        wanted = {"detection": self.min_detection, "false_alarms": self.max_false_alarms}
        return Calibration({"passed": passed, **report, "wanted": wanted, "skipped": self._skipped})


calibrate = blocking(as_function("calibrate", Calibrating))


def planted(good: Sequence[Subject], seed: int) -> Iterator[Case]:
    """Make cases of each render's controls and defects. Their names start with their kind."""
    agents = list(dict.fromkeys(subject.case.agent for subject in good))
    for subject in good:
        case = subject.case
        other = _other_agents_render(subject, agents, Random(f"{seed} {case.id}"))
        for kind, text in (("clean", subject.text), *edited(subject, seed), (OTHER_AGENT, other)):
            if text is not None:
                yield case.replace(name=f"{kind}/{case.name or case.agent.id}", prompt=text)


def _other_agents_render(subject: Subject, agents: list[AgentDescriptor], random: Random) -> str:
    """Another agent's render in the same context. A lone agent gets one from the shipped suite."""
    own = subject.case.agent
    while True:
        for agent in random.sample(agents, min(len(agents), 20)):
            if agent.name != own.name:
                text = rendered(agent, subject.case.task, subject.vocabularies).content
                if text != subject.text:
                    return text
        agents = [case.agent for case in load_cases(BUILTIN)]


def _report(run: Run) -> Json:
    found: dict[tuple[str, str], list[bool]] = defaultdict(list)
    scores: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    missed, alarms, unjudged = [], [], []
    for result in run.results():
        kind, known, low = result.id.partition("/")[0], result.scores, result.low.keys()
        if result.error:
            found["errors", kind].append(True)
            unjudged.append({"case": result.id, "reasons": [result.error]})
        elif kind in _SHOWS_IN:
            is_found = bool(low & _SHOWS_IN[kind])
            found["detection", kind].append(is_found)
            found["detection", "all"].append(is_found)
            given = [f"{name} is {known[name]:g}" for name in known if name in _SHOWS_IN[kind]]
            if not is_found:
                missed.append({"case": result.id, "reasons": given or ["it was left unscored"]})
        else:
            kind = "clean"
            # The author may have chosen another voice.
            if result.format is not RenderFormat.A2A_CARD and not opens_with_you(result.trial.text):
                known = {name: known[name] for name in known if name not in (SECOND_PERSON, MEAN)}
            for defect, names in (*_SHOWS_IN.items(), ("all", dimensions_for(result.format))):
                if scored := known.keys() & names:
                    found["false_alarms", defect].append(bool(low & scored))
            if low & known.keys() & set(dimensions_for(result.format)):
                alarms.append({"case": result.id, "reasons": result.failures})
        for name, score in known.items():
            scores[kind, result.format, name].append(score)

    def rates(kind: str) -> Json:
        keys = ("detection", "false_alarms")
        shares = {key: share_of(sum(found[key, kind]), len(found[key, kind])) for key in keys}
        return shares | {"errors": len(found["errors", kind])}

    summary = run.to_dict()
    return {
        **{key: summary[key] for key in ("judge", "checker", "tokens", "unread")},
        **rates("all"),
        "errors": len(unjudged),
        "kinds": {kind: rates(kind) for kind in _SHOWS_IN},
        "floors": {f.value: floors for f in RenderFormat if (floors := _floors(f, scores))},
        "missed": missed,
        "alarms": alarms,
        "unjudged": unjudged,
    }


def _floors(format: RenderFormat, scores: dict[tuple[str, str, str], list[float]]) -> Json:
    """The lowest clean score makes a floor only if another agent's prompt cannot reach it."""
    floors = {}
    for name in measures_for(format):
        if clean := scores["clean", format, name]:
            other = max(scores[OTHER_AGENT, format, name], default=None)
            separates = other is not None and min(clean) > other
            floors[name] = {
                "lowest_clean": min(clean),
                "other_agent": other,
                "separates": separates,
            }
    return floors
