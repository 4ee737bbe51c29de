"""The tools that a test offers: the agent's functions, and stand-ins for those of its host."""

from collections.abc import Iterable

from eidos.descriptor.interface import AgentFunction
from eidos.evals.reading import read_table
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.models.chat import ChatTool
from eidos.project.documents import LoadedAgent

_STAND_INS = read_table("stand_ins")


def tools_for(
    loaded: LoadedAgent, extra: Iterable[AgentFunction], named: set[str]
) -> dict[str, ChatTool]:
    """What the agent may call. `named` are the tools that the test speaks of."""
    agent = loaded.agent
    tools = {
        function.name: ChatTool(function.name, function.description or "", function.parameters)
        for function in (*agent.functions, *extra)
    }
    has_host = loaded.host in CODING_HOSTS
    rights = granted_rights(agent, loaded.host) if has_host else declared_rights(agent)
    stand_ins = [name for name in _STAND_INS if name not in tools]
    # A chat agent that says nothing of tools is not to be handed a shell.
    uses_them = has_host or agent.tools is not None or agent.hosts.keys() & CODING_HOSTS.keys()
    for name in filter(rights.allows, stand_ins if uses_them or named & set(stand_ins) else ()):
        description, *arguments = _STAND_INS[name]
        properties = {argument: {"type": "string"} for argument in arguments}
        schema = {"type": "object", "properties": properties, "required": arguments}
        tools[name] = ChatTool(name, description, schema)
    return tools
