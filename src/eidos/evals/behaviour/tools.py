"""The tools that a test offers: the agent's functions, and stand-ins for those of its host."""

from collections.abc import Collection, Iterable

from eidos.descriptor.interface import AgentFunction
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.models.chat import ChatTool
from eidos.project.loading import LoadedAgent


def _stand_in(name: str, description: str, *arguments: str) -> ChatTool:
    properties = {argument: {"type": "string"} for argument in arguments}
    schema = {"type": "object", "properties": properties, "required": list(arguments)}
    return ChatTool(name, description, schema)


STAND_INS = (
    _stand_in("read", "Read a file.", "path"),
    _stand_in("search", "Search the project's files by name or content.", "query"),
    _stand_in("edit", "Replace text in a file.", "path", "old", "new"),
    _stand_in("write", "Create or overwrite a file.", "path", "content"),
    _stand_in("shell", "Run a shell command.", "command"),
    _stand_in("web-fetch", "Fetch a web page.", "url"),
    _stand_in("web-search", "Search the web.", "query"),
    _stand_in("delegate", "Hand a task to another agent.", "agent", "task"),
    _stand_in("todo", "Replace your list of things to do.", "items"),
)


def tools_for(
    loaded: LoadedAgent, extra: Iterable[AgentFunction], named: Collection[str]
) -> tuple[ChatTool, ...]:
    """What the agent may call. `named` are the tools that the test speaks of."""
    agent = loaded.agent
    tools = {
        function.name: ChatTool(function.name, function.description or "", function.parameters)
        for function in (*agent.functions, *extra)
    }
    has_host = loaded.host in CODING_HOSTS
    rights = granted_rights(agent, loaded.host) if has_host else declared_rights(agent)
    stand_ins = [tool for tool in STAND_INS if tool.name not in tools]
    # A chat agent that says nothing of tools is not to be handed a shell.
    uses_them = has_host or agent.tools is not None or agent.hosts.keys() & CODING_HOSTS.keys()
    if uses_them or any(tool.name in named for tool in stand_ins):
        tools |= {tool.name: tool for tool in stand_ins if rights.allows(tool.name)}
    return tuple(tools.values())
