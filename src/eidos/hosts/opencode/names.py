"""The names that OpenCode knows."""

from eidos.hosts.known_names import KnownNames
from eidos.hosts.tables import by_word, read_table

TABLE = read_table(__file__)
_TOOLS = by_word(TABLE["tools"])


def _model_fault(name: str) -> str | None:
    if "/" in name or name.startswith("{"):
        return None
    return "which OpenCode cannot find. Write PROVIDER/MODEL, or remove the key for the caller's."


NAMES = KnownNames(
    tools=tuple(_TOOLS),
    to_neutral=lambda name: (_TOOLS[name],) if name in _TOOLS else (),
    model_fault=_model_fault,
    agents=TABLE["agents"],
)
