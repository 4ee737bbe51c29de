"""The keys that Codex takes in an agent's file. Any other, or a bad value, drops the agent."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from eidos.problems import Keys

CHOICES = {
    "sandbox_mode": "read-only workspace-write danger-full-access",
    "web_search": "disabled cached indexed live",
    "approval_policy": "untrusted on-failure on-request never",
    "approvals_reviewer": "user auto_review guardian_subagent",
    "model_reasoning_summary": "auto concise detailed none",
    "model_verbosity": "low medium high",
    "model_auto_compact_token_limit_scope": "total body_after_prefix",
    "personality": "none friendly pragmatic",
    "file_opener": "vscode vscode-insiders windsurf cursor none",
}
_BY_TYPE = {
    str: "name description developer_instructions instructions model review_model model_provider "
    "model_reasoning_effort plan_mode_reasoning_effort service_tier profile default_permissions "
    "compact_prompt model_instructions_file model_catalog_json experimental_compact_prompt_file "
    "oss_provider openai_base_url chatgpt_base_url log_dir",
    int: "model_context_window model_auto_compact_token_limit project_doc_max_bytes "
    "tool_output_token_limit background_terminal_max_timeout",
    bool: "allow_login_shell hide_agent_reasoning show_raw_agent_reasoning "
    "include_apps_instructions include_collaboration_mode_instructions "
    "include_environment_context include_permissions_instructions "
    "suppress_unstable_features_warning check_for_update_on_startup disable_paste_burst",
    list: "nickname_candidates notify project_doc_fallback_filenames project_root_markers",
    dict: "features skills tools mcp_servers agents apps hooks memories permissions plugins "
    "sandbox_workspace_write shell_environment_policy model_providers profiles projects "
    "auto_review tool_suggest marketplaces history analytics feedback otel notice tui windows",
}
TYPES: dict[str, type] = dict.fromkeys(CHOICES, str) | {
    key: kind for kind, keys in _BY_TYPE.items() for key in keys.split()
}
_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


def faults(key: str, value: Any) -> Iterator[tuple[Keys, str]]:
    """What is wrong with the value of a known key, each with its place."""
    if key == "approval_policy" and isinstance(value, dict):
        return
    if key in CHOICES and value not in CHOICES[key].split():
        yield (key,), f"must be one of {CHOICES[key].replace(' ', ', ')}"
    elif not _is_a(TYPES[key], value):
        yield (key,), f"must be {_KINDS.get(TYPES[key], 'a table')}"
    elif key == "nickname_candidates" and not _are_nicknames(value):
        yield (key,), "must list different names of ASCII letters, digits, spaces, '-' and '_'"
    elif key == "features":
        odd = (name for name, switch in value.items() if not isinstance(switch, bool | dict))
        yield from (((key, name), "must be true or false") for name in odd)
    elif key == "mcp_servers":
        for name, server in value.items():
            if not isinstance(server, Mapping) or ("command" in server) == ("url" in server):
                yield (key, name), "must have either `command` or `url`"


def _is_a(kind: type, value: object) -> bool:
    return type(value) is kind


def _are_nicknames(names: list[Any]) -> bool:
    trimmed = {name.strip() for name in names if isinstance(name, str)}
    are_plain = all(re.fullmatch(r"[A-Za-z0-9 _-]+", name) for name in trimmed)
    return are_plain and 0 < len(trimmed) == len(names)
