from types import MappingProxyType

from eidos.models.chat import ChatTool
from eidos.models.chat.tool_calls import tools_json


def test_a_tools_schema_may_be_any_mapping():
    (tool,) = tools_json([ChatTool("f", "Finds.", MappingProxyType({"type": "object"}))])
    function = {"name": "f", "description": "Finds.", "parameters": {"type": "object"}}
    assert tool == {"type": "function", "function": function}
