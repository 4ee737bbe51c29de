"""The hosts whose files give an agent its tools."""

from eidos.hosts.claude import format as claude
from eidos.hosts.codex import format as codex
from eidos.hosts.copilot import format as copilot
from eidos.hosts.gemini import format as gemini
from eidos.hosts.host import Host
from eidos.hosts.opencode import format as opencode

CODING_HOSTS: dict[str, Host] = {
    module.HOST.name: module.HOST for module in (claude, copilot, opencode, gemini, codex)
}
