"""What each tool that a host offers a model does. A tool that is not here fails the suite."""

_BY_HOST = {
    "opencode": {
        "read": "read read_mcp_resource list_mcp_resources list_mcp_resource_templates",
        "search": "grep glob",
        "edit": "edit apply_patch",
        "write": "write apply_patch",
        "shell": "bash",
        "web-fetch": "webfetch",
        "web-search": "websearch",
        "delegate": "task",
        "todo": "todowrite",
        None: "skill",
    },
    "copilot": {
        "read": "view",
        "search": "grep glob rg",
        "edit": "edit apply_patch",
        "write": "create apply_patch",
        "shell": "bash read_bash stop_bash list_bash",
        "web-fetch": "web_fetch",
        "web-search": "web_search",
        "delegate": "task read_agent list_agents write_agent",
        "todo": "update_todo",
        None: "skill sql session_store_sql fetch_copilot_cli_documentation tool_search_tool",
    },
    "codex": {
        "read": "exec_command",
        "search": "exec_command",
        "edit": "apply_patch",
        "write": "apply_patch",
        "shell": "exec_command write_stdin",
        "web-search": "web_search",
        "todo": "update_plan",
        None: "view_image list_mcp_resources list_mcp_resource_templates read_mcp_resource "
        "goals.get_goal goals.create_goal goals.update_goal request_user_input tool_search "
        "message_user.request_user_input",
    },
    "gemini": {
        "read": "read_file",
        "search": "grep_search glob list_directory",
        "edit": "replace",
        "write": "write_file",
        "shell": "run_shell_command list_background_processes read_background_output",
        "web-fetch": "web_fetch",
        "web-search": "google_web_search",
        "todo": "write_todos",
        None: "enter_plan_mode complete_task activate_skill list_mcp_resources read_mcp_resource",
    },
}
"""Under None are the tools that no neutral name stands for."""

NOT_ALWAYS_OFFERED = {
    "opencode": {"delegate", "todo"},  # Only to a sub-agent whose rules name them.
    "copilot": {"web-fetch", "web-search"},  # Not when it is offline.
    "codex": {"delegate", "todo"},  # Not under the default settings.
    "gemini": set(),
}


def own_tools(host):
    return sorted({tool for tools in _BY_HOST[host].values() for tool in tools.split()})


def abilities(host, tools):
    """The neutral names of what an agent was offered. An unknown tool keeps its own name."""
    found = set()
    for tool in tools:
        found.update([n for n, own in _BY_HOST[host].items() if tool in own.split()] or [tool])
    return found - {None}
