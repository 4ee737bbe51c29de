"""The file holds a literal secret.

Whoever can read the repository has it, and a prompt also hands it to the model's provider. The
finding never shows the value. Revoke it: Git keeps what is deleted.
"""

from collections.abc import Iterator

from eidos.hosts.host import Own
from eidos.problems import Keys, Problem
from eidos.syntax.credentials import secret_keys, secrets_in
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.prompt import Prompt
from eidos.workspace.lint.rule import Rule, claude_agent

_DETAIL = "holds what looks like a literal secret. Revoke it, and name an environment variable."
_PROSE_KEYS = ("description", "argument-hint", "when_to_use", "handoffs")


def check(prompt: Prompt, project: Project) -> Iterator[Problem]:
    """Report each secret in the text, and in the keys that a host reads."""
    for span in secrets_in(prompt.text):
        yield prompt.locate(RULE.problem(f"This {_DETAIL}"), *span)
    if prompt.agent:
        own: dict[Keys, Own] = {
            ("hosts", host): keys for host, keys in prompt.agent.agent.hosts.items()
        }
        description = prompt.agent.agent.description or ""
    else:
        own, description = {(): prompt.header.text}, str(prompt.header.text.get("description"))
    for home, keys in own.items():
        settings = {key: value for key, value in keys.items() if key not in _PROSE_KEYS}
        for found in secret_keys(settings, home):
            yield prompt.origin.place(RULE.problem(_DETAIL, *found))
    if secrets_in(description):
        yield prompt.origin.place(RULE.problem(_DETAIL, "description"))


_SERVER = "mcpServers: [{{maps: {{command: maps, env: {{MAPS_TOKEN: '{}'}}}}}}]"
RULE: Rule = Rule(
    id="secret",
    explanation=__doc__,
    bad=claude_agent("Find the definition.", _SERVER.format("open-sesame")),
    good=claude_agent("Find the definition.", _SERVER.format("${MAPS_TOKEN}")),
    check_prompt=check,
)
