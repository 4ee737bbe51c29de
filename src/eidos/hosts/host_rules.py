"""The rules that share the code `host-rule`. Each host's reader finds its own breaches of them."""

from functools import partial

from eidos.problems import Code
from eidos.rules import Rule

_host_rule = partial(Rule, shared_code=Code.HOST_RULE)

_CLAUDE, _GEMINI = ".claude/agents/scout.md", ".gemini/agents/scout.md"


def _scout(more: str = "", body: str = "Find the definition.") -> str:
    return f"---\nname: scout\ndescription: Finds definitions.\n{more}---\n{body}\n"


def _card(modes: str) -> str:
    return f"""\
{{"name": "Scout", "description": "Finds definitions.", "version": "1.0.0",
 "url": "https://scout.example/a2a", "capabilities": {{"streaming": false}},
 "{modes}": ["text/plain"], "defaultOutputModes": ["text/plain"],
 "skills": [{{"id": "find", "name": "Find", "description": "Finds one.", "tags": ["code"]}}]}}
"""


MISSING_KEY = _host_rule(
    id="missing-host-key",
    explanation="The file lacks a key that its host requires.\n\n"
    "Most hosts skip such a file without a word, so the agent never runs.",
    bad={_CLAUDE: "---\nname: scout\n---\nFind the definition.\n"},
    good={_CLAUDE: _scout()},
)
BAD_NAME = _host_rule(
    id="bad-host-name",
    explanation="The host does not accept the agent's name, or the name of its file.\n\n"
    "Each host allows its own set of characters, and skips an agent that uses another.",
    bad={_GEMINI: _scout().replace("scout", "Code Scout")},
    good={_GEMINI: _scout()},
)
BAD_VALUE = _host_rule(
    id="bad-host-value",
    explanation="A key has a value that its host does not accept.\n\n"
    "The host ignores the key or skips the agent. The message says which, where that is known.",
    bad={_CLAUDE: _scout("effort: extreme\n")},
    good={_CLAUDE: _scout("effort: high\n")},
)
BLANK_TOOLS = _host_rule(
    id="blank-tools",
    explanation="`tools` has no value.\n\n"
    "That could mean no tools or all of them, and hosts differ. Eidos reads it as none.",
    bad={_CLAUDE: _scout("tools:\n")},
    good={_CLAUDE: _scout("tools: []\n")},
)
LONG_BODY = _host_rule(
    id="body-over-limit",
    explanation="The prompt is longer than its host accepts.\n\n"
    "Copilot takes at most 30,000 characters. Move reference text to a file that the agent reads.",
    bad={".github/agents/scout.agent.md": _scout(body="Find the definition. " * 1500)},
    good={".github/agents/scout.agent.md": _scout()},
)
TEMPLATE_VARIABLE = _host_rule(
    id="template-variable",
    explanation="The host takes part of the prompt for a variable, and has no value for it.\n\n"
    "The file loads, and the agent fails when it is called.",
    bad={_GEMINI: _scout(body="Search below ${HOME}.")},
    good={_GEMINI: _scout(body="Search below $HOME.")},
)
BYTE_ORDER_MARK = _host_rule(
    id="byte-order-mark",
    explanation="The file starts with a byte-order mark.\n\n"
    "Claude Code looks for `---` at the very start, and can miss the agent. Editors hide the mark.",
    bad={_CLAUDE: "\ufeff" + _scout()},
    good={_CLAUDE: _scout()},
)
UNREAD_KEYS = _host_rule(
    id="unread-keys",
    explanation="Keys that look like an agent's stand where nothing reads them.\n\n"
    "Whatever they were meant to set or restrict has no effect.",
    bad={_CLAUDE: _scout().removeprefix("---\n")},
    good={_CLAUDE: _scout()},
)
SNAKE_CASE = _host_rule(
    id="snake-case-key",
    explanation="A key of an A2A card is in snake_case.\n\n"
    "The protocol's JSON is in camelCase. A Python SDK's object was probably dumped without its "
    "aliases, and other clients may miss the key.",
    bad={"agent-card.json": _card("default_input_modes")},
    good={"agent-card.json": _card("defaultInputModes")},
)

HOST_RULES = [value for value in vars().copy().values() if isinstance(value, Rule)]
