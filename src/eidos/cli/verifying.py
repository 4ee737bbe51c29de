"""`verify`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from eidos.cli.inputs import AgentId, AsJson, Context, ReadingFlags, Words
from eidos.cli.model_flags import Checking
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.errors import AgentValidationError
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.source import SourceFile
from eidos.phrasing import counted, printable
from eidos.problems import Code
from eidos.project.detection import detect
from eidos.project.reading import read_source
from eidos.syntax.files import read_given


def verify(
    path: Path,
    /,
    *,
    prompt: Annotated[Path, Words],
    agent: AgentId = None,
    strict: bool = False,
    checking: Checking = Checking(),
    context: Context = Context(),
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Check that a text states an agent's facts, and no others.

    Example: `eidos verify reviewer.yaml --prompt handwritten.md --checker nli`

    Args:
        path: The agent's file, or a folder.
        prompt: The text or card to check; - for standard input.
        strict: Also require the version, the model and terms' descriptions.
    """
    from eidos.verification import verifying

    checker = checking.build()
    task, found = context.build(), reading.agents([path], agent)
    if len(found.agents) > 1:
        raise UsageError(f"{path} holds {len(found.agents)} agents. Choose one with --agent.")
    if not found.agents:
        return 1
    descriptor, _ = found.agents[0]
    context.warn_of_unused_variables(found)
    text, named = _text(prompt)
    with working("Verifying"):
        result = verifying.verify(
            descriptor,
            text,
            task,
            checker=checker,
            strict=strict,
            vocabularies=found.vocabularies,
        )
    if named == descriptor.id:  # An agent file's header says who it is.
        lost = tuple(fact for fact in result.missing_facts if fact.id != "name")
        result = replace(result, missing_facts=lost)
    if as_json:
        print_json(result)
    else:
        lines = [f"missing {fact.id}: {fact.sentence[:200]}" for fact in result.missing_facts]
        lines += (f"unsupported: {sentence}" for sentence in result.unsupported)
        for line in lines:
            print(printable(" ".join(line.split())))
        missing = counted(len(result.missing), "fact")
        added = counted(len(result.unsupported), "sentence")
        verdict = f"{missing} missing and {added} unsupported" if lines else "Complete and faithful"
        print(f"{verdict}, by the {result.checker} checker.")
        if lines and result.checker == "words":
            note("That checker accepts no synonyms. --checker nli does.")
    return found.status if result.complete and result.faithful else 1


def _text(path: Path) -> tuple[str, str | None]:
    """Read a prompt: the body of a host's agent file, with its id, or else the whole text."""
    try:
        text, warnings = read_given(path)
    except AgentValidationError as error:
        if error.problems[0].code is Code.EMPTY_FILE:
            return "", None
        raise
    print_problems(warnings)
    if text.startswith("---") or path.suffix == ".toml":
        source = SourceFile(path, text, [])
        with suppress(AgentValidationError):
            host = detect(source, named=True)
            if host and host.name in CODING_HOSTS:
                for loaded in read_source(source, host).agents:
                    note(f"This is an agent file for {host.name}, so only its prompt is verified.")
                    return loaded.agent.briefing or "", loaded.agent.id
    return text, None
