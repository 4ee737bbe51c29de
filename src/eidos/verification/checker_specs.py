"""What a `checker=` argument may be, and the checker that it stands for."""

from eidos.errors import EidosError
from eidos.models.chat import DEFAULT_TIMEOUT, ChatModel, names_a_model
from eidos.phrasing import did_you_mean, quoted
from eidos.prose.checkers import NLI_MODEL, Checker, WordsChecker

CheckerSpec = str | Checker | ChatModel
"""`words`, `nli`, `nli:NAME_OR_FOLDER`, a chat model, or a checker of your own."""


def checker_for(spec: CheckerSpec, timeout: float = DEFAULT_TIMEOUT) -> Checker:
    """The checker that a `checker=` argument stands for. No model is loaded until it is needed."""
    if isinstance(spec, Checker):
        return spec
    if spec == "words":
        return WordsChecker()
    if isinstance(spec, str) and spec.partition(":")[0] == "nli":
        from eidos.verification.nli import NliChecker

        return NliChecker(spec.partition(":")[2] or NLI_MODEL)
    if isinstance(spec, str) and not names_a_model(spec):
        choices = "Use words, nli, nli:NAME_OR_FOLDER, or a model such as ollama:NAME."
        fix = did_you_mean(spec, ("words", "nli"), choices)
        raise EidosError(f"{quoted(spec)} is not a checker. {fix}")
    from eidos.verification.chat_checker import ChatChecker

    return ChatChecker(spec, timeout)
