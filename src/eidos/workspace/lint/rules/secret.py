"""The file holds a literal secret.

Whoever can read the repository has it, and a prompt also hands it to the model's provider. The
finding never shows the value. Revoke it: Git keeps what is deleted.
"""

from eidos.hosts.tables import Own
from eidos.problems import Keys
from eidos.project.documents import Document, LoadedAgent
from eidos.syntax.credentials import descriptor_secrets, secret_keys, secrets_in
from eidos.workspace.lint.rule import Findings, Rule, claude_agent

_DETAIL = "holds what looks like a literal secret. Revoke it, and name an environment variable."
_PROSE_KEYS = ("description", "argument-hint", "when_to_use", "handoffs")


def check(document: Document) -> Findings:
    """Report each secret in the text, and in the keys that a host reads."""
    for span in secrets_in(document.text):
        yield document.locate(RULE.problem(f"This {_DETAIL}"), *span)
    if isinstance(document, LoadedAgent):
        own: dict[Keys, Own] = {
            ("hosts", host): keys for host, keys in document.agent.hosts.items()
        }
        written = document.agent.to_dict()
        for field in ("hosts", "briefing", "goals", "constraints"):  # These are searched already.
            written.pop(field, None)
        places = list(descriptor_secrets(written))
    else:
        own = {(): document.header.text}
        places = [("description",)] if secrets_in(document.text_of("description")) else []
    for home, keys in own.items():
        settings = {key: value for key, value in keys.items() if key not in _PROSE_KEYS}
        places += secret_keys(settings, home)
    for place in places:
        yield document.place(RULE.problem(_DETAIL, *place))


_SERVER = "mcpServers: [{{maps: {{command: maps, env: {{MAPS_TOKEN: '{}'}}}}}}]"
RULE: Rule = Rule(
    id="secret",
    explanation=__doc__,
    bad=claude_agent("Find the definition.", _SERVER.format("open-sesame")),
    good=claude_agent("Find the definition.", _SERVER.format("${MAPS_TOKEN}")),
    check_document=check,
)
