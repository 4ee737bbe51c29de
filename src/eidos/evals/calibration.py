"""`calibrate`: how often a judge finds a defect that is known to be there, and one that is not."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import RenderFormat
from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.errors import EidosError
from eidos.evals.case import Case
from eidos.evals.defects import DEFECTS, OTHER_AGENT, opens_with_you, reworded
from eidos.evals.evaluating import CONCURRENCY, evaluate
from eidos.evals.intervals import Json, share_of
from eidos.evals.judging import Judge, Subject
from eidos.evals.reports.terminal import calibration_text
from eidos.evals.results import Result
from eidos.evals.rubric import (
    COMPLETENESS,
    FIDELITY,
    MEAN,
    OFFLINE,
    SECOND_PERSON,
    dimensions_for,
    measures_for,
)
from eidos.evals.run import Run
from eidos.evals.runner import Progress
from eidos.evals.suite import BUILTIN, Sources, load_cases, read_cases, report_problems
from eidos.evals.suite_file import Reading
from eidos.models.chat import DEFAULT_TIMEOUT, ChatModel
from eidos.problems import Problem, errors_in
from eidos.project.loading import PathLike
from eidos.rendering.prompt import render
from eidos.verification.checker_specs import CheckerSpec
from eidos.verification.verifying import verify

MIN_DETECTION = 0.95
MAX_FALSE_ALARMS = 0.05

_CONTROLS = ("clean", "reworded")
_SHOWS_IN = {kind: defect.dimensions for kind, defect in DEFECTS.items()}
_SHOWS_IN[OTHER_AGENT] = (FIDELITY, COMPLETENESS)


@dataclass(frozen=True, repr=False)
class Calibration:
    """The outcome of `calibrate`. Printed, it is the terminal's report."""

    _report: Json

    @property
    def passed(self) -> bool:
        """Whether the judge found enough, with few enough false alarms and no error."""
        return bool(self._report["passed"])

    def __bool__(self) -> bool:
        return self.passed

    def to_dict(self) -> Json:
        """The report as `eidos eval calibrate --json` prints it."""
        return copy.deepcopy(self._report)

    def __str__(self) -> str:
        return calibration_text(self._report)


def calibrate(
    sources: Sources = BUILTIN,
    *,
    out: PathLike | None = None,
    formats: Sequence[str] = (),
    judge: str | ChatModel | Judge = OFFLINE,
    checker: CheckerSpec = "words",
    seed: int = 0,
    min_detection: float = MIN_DETECTION,
    max_false_alarms: float = MAX_FALSE_ALARMS,
    timeout: float = DEFAULT_TIMEOUT,
    concurrency: int = CONCURRENCY,
    host: str | None = None,
    confine: bool = True,
    vocabularies: Vocabularies = None,
    on_problem: Callable[[Problem], None] | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> Calibration:
    """Plant each kind of defect in each case's render, and judge those beside clean controls.

    A defect counts as detected only if the dimension that it bears on falls under its floor: the
    completeness check earns a judge nothing. The other arguments are those of `evaluate`.
    """
    problems: list[Problem] = []
    cases = list(read_cases(sources, formats, Reading(host, confine), problems))
    report_problems(problems, on_problem)
    registry = None if vocabularies is None else registry_of(vocabularies)
    good, skipped = [], []
    for case in cases:
        text = render(case.agent, case.task, vocabularies=registry).content
        if verify(case.agent, text, case.task, vocabularies=registry).complete:
            good.append(Subject(case, text, registry))
        else:
            skipped.append(case.id)
    if skipped and not good:
        raise EidosError("No case has a complete render. Give each capability a description.")
    run = evaluate(
        planted(good, seed),
        out=out,
        judge=judge,
        checker=checker,
        timeout=timeout,
        concurrency=concurrency,
        vocabularies=registry,
        on_progress=on_progress,
    )
    report = _report(run)
    detection, alarms = report["detection"], report["false_alarms"]
    report["unread"] = len(errors_in(problems))
    passed = (
        not (report["errors"] or report["unread"])
        and detection["hits"] >= min_detection * detection["count"]
        and alarms["hits"] <= max_false_alarms * alarms["count"]
    )
    wanted = {"detection": min_detection, "false_alarms": max_false_alarms}
    return Calibration({"passed": passed, **report, "wanted": wanted, "skipped": skipped})


def planted(good: Sequence[Subject], seed: int) -> Iterator[Case]:
    """Each render's controls and defects, as cases whose names start with their kind."""
    plants = {"reworded": reworded} | {kind: defect.plant for kind, defect in DEFECTS.items()}
    agents = list(dict.fromkeys(subject.case.agent for subject in good))
    for subject in good:
        case = subject.case
        texts = {"clean": subject.text} | {
            kind: plant(subject, Random(f"{seed} {kind} {case.id}"))
            for kind, plant in plants.items()
        }
        texts[OTHER_AGENT] = _other_agents_render(subject, agents, Random(f"{seed} {case.id}"))
        for kind, text in texts.items():
            if text is not None:
                yield case.replace(name=f"{kind}/{case.name or case.agent.id}", prompt=text)


def _other_agents_render(subject: Subject, agents: list[AgentDescriptor], random: Random) -> str:
    """Another agent's render in the same context. A lone agent gets one from the shipped suite."""
    own = subject.case.agent
    while True:
        for agent in random.sample(agents, min(len(agents), 20)):
            if agent.name != own.name:
                text = render(agent, subject.case.task, vocabularies=subject.vocabularies).content
                if text != subject.text:
                    return text
        agents = [case.agent for case in load_cases(BUILTIN)]


def _report(run: Run) -> Json:
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in (*_SHOWS_IN, *_CONTROLS)}
    scores: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    missed, alarms, failed = [], [], []
    for result in run.results():
        kind = result.id.partition("/")[0]
        if result.error:
            counts[kind]["errors"] += 1
            failed.append({"case": result.id, "reasons": [result.error]})
            continue
        known = _known_good(result) if kind in _CONTROLS else result.scores
        for name, score in known.items():
            scores["clean" if kind in _CONTROLS else kind, result.format, name].append(score)
        if kind in _CONTROLS:
            for defect in _SHOWS_IN:
                if any(name in known for name in _SHOWS_IN[defect]):
                    counts[defect].update(controls=1, alarms=int(_shows(defect, result)))
            is_alarm = any(n in known and n in result.low for n in dimensions_for(result.format))
            counts[kind].update(controls=1, alarms=int(is_alarm))
            alarms += [{"case": result.id, "reasons": result.failures}] * is_alarm
        else:
            counts[kind].update(planted=1, detected=int(_shows(kind, result)))
            if not _shows(kind, result):
                given = {n: s for n, s in result.scores.items() if n in _SHOWS_IN[kind]}
                reasons = [f"{name} is {score:g}" for name, score in given.items()]
                missed.append({"case": result.id, "reasons": reasons or ["it was left unscored"]})
    whole = sum((counts[kind] for kind in _CONTROLS), Counter[str]())
    for key in ("planted", "detected", "errors"):
        whole[key] = sum(count[key] for count in counts.values())
    summary = run.to_dict()
    return {
        **{key: summary[key] for key in ("judge", "checker", "tokens")},
        **_rates(whole),
        "kinds": {kind: _rates(counts[kind]) for kind in _SHOWS_IN},
        "floors": {
            format.value: floors for format in RenderFormat if (floors := _floors(format, scores))
        },
        "missed": missed,
        "alarms": alarms,
        "unjudged": failed,
    }


def _known_good(control: Result) -> dict[str, float]:
    """A control's scores, without second person if the author may have chosen another voice."""
    if control.format is RenderFormat.A2A_CARD or opens_with_you(control.trial.text):
        return control.scores
    return {name: s for name, s in control.scores.items() if name not in (SECOND_PERSON, MEAN)}


def _shows(kind: str, result: Result) -> bool:
    return not result.low.keys().isdisjoint(_SHOWS_IN[kind])


def _rates(counts: Counter[str]) -> Json:
    return {
        "detection": share_of(counts["detected"], counts["planted"]),
        "false_alarms": share_of(counts["alarms"], counts["controls"]),
        "errors": counts["errors"],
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
