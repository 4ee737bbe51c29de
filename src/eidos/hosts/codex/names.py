"""The names that Codex knows. Any provider may serve its models, so only the form is judged."""

from eidos.hosts.known_names import ALIASES, KnownNames


def _model_fault(name: str) -> str | None:
    if name.lower() in ALIASES or " " in name:
        return "which is no model's id. Write one, or remove the key for the parent's model."
    return None


NAMES = KnownNames(model_fault=_model_fault, agents=("default", "explorer", "worker"))
