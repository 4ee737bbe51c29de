"""The hosts whose files give an agent its tools."""

from eidos.hosts.formats import gemini
from eidos.hosts.formats.claude import format as claude
from eidos.hosts.formats.codex import format as codex
from eidos.hosts.formats.copilot import format as copilot
from eidos.hosts.formats.host import Host
from eidos.hosts.formats.opencode import format as opencode

CODING_HOSTS: dict[str, Host] = {
    module.HOST.name: module.HOST for module in (claude, copilot, opencode, gemini, codex)
}
