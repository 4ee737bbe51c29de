"""The hosts that can be run with no login: where each comes from, and how it is kept offline.

Each gets a scratch home and a clean environment, with updates, downloads and telemetry off.
"""

import functools
import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from urllib.parse import quote

import tomli_w

PORT = 8099
MOCK = f"http://127.0.0.1:{PORT}"
STORE = Path(__file__).parents[2] / ".tools" / "hosts"
OFFLINE = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
NEWEST = bool(os.environ.get("EIDOS_NEWEST_HOSTS"))

_CPU = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine())


def mcp_url(server):
    return f"{MOCK}/mcp/{quote(server, safe='')}"


def _save(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(tomli_w.dumps(data) if path.suffix == ".toml" else json.dumps(data))


def _npm(*arguments, cwd=None):
    run = subprocess.run(
        ["npm", *arguments], cwd=cwd, stdout=subprocess.PIPE, text=True, check=True, timeout=600
    )
    return run.stdout.strip()


class Program:
    name: str
    pinned: str
    package: str
    """The npm package whose latest version is the host's."""
    archive: str
    """The package that holds the program, with `{}` for the version."""

    @functools.cached_property
    def version(self):
        return _npm("view", self.package, "version") if NEWEST else self.pinned

    def install(self):
        """The unpacked package. No install script is run."""
        folder = STORE / f"{self.name}-{self.version}"
        if not folder.exists():
            STORE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=STORE) as scratch:
                packed = _npm("pack", "--silent", self.archive.format(self.version), cwd=scratch)
                with tarfile.open(Path(scratch, packed)) as archive:
                    archive.extractall(Path(scratch, "unpacked"), filter="data")
                Path(scratch, "unpacked").rename(folder)
        return folder.resolve() / "package"

    def trust(self, home, project):
        """Let it run the project's hooks, as its user would. Gives more of its environment."""
        return {"OPENCODE_PURE": "0"}


class OpenCode(Program):
    name, pinned = "opencode", "1.19.5"
    package, archive = "opencode-ai", f"opencode-linux-{_CPU}@{{}}"

    def start(self, agent, task):
        return {
            "name": "task",
            "args": {"description": "x", "prompt": task, "subagent_type": agent},
        }

    def prepare(self, home, project, servers, prompt, main, model):
        settings = home / ".config" / "opencode"
        for folder in (settings, project / ".opencode"):  # Or it would install its plugin kit.
            (folder / "node_modules").mkdir(parents=True, exist_ok=True)
            lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
            _save(folder / "package-lock.json", lock)
        model = model or "m"
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{MOCK}/v1"}}
        config = {
            **dict.fromkeys(("autoupdate", "snapshot", "lsp", "formatter"), False),
            "share": "disabled",
            "enabled_providers": ["mock"],
            "model": f"mock/{model}",
            "small_model": f"mock/{model}",
            "agent": {"title": {"disable": True}},
            "provider": {"mock": provider | {"models": {model: {}}}},
            "mcp": {
                name: {"type": "remote", "url": mcp_url(name), "oauth": False} for name in servers
            },
        }
        _save(settings / "opencode.json", config)
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "EXTERNAL_SKILLS")
        environment = {
            **{f"OPENCODE_DISABLE_{name}": "1" for name in off},
            "OPENCODE_PURE": "1",
            "OPENCODE_ENABLE_EXA": "1",  # So that `websearch` is offered. It is never called.
            "OPENCODE_MODELS_URL": MOCK,
            "npm_config_registry": MOCK,
            "npm_config_offline": "true",
        }
        chosen = ["--agent", main] if main else []
        return [self.install() / "bin" / "opencode", "run", *chosen, prompt], environment


class Copilot(Program):
    name, pinned = "copilot", "1.0.102"
    package, archive = "@github/copilot", f"@github/copilot-linux-{_CPU}@{{}}"

    def start(self, agent, task):
        arguments = {"description": "x", "name": task, "prompt": task, "agent_type": agent}
        return {"name": "task", "args": arguments | {"mode": "sync"}}

    def prepare(self, home, project, servers, prompt, main, model):
        listed = {name: {"type": "http", "url": mcp_url(name), "tools": ["*"]} for name in servers}
        _save(home / ".copilot" / "mcp-config.json", {"mcpServers": listed})
        environment = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{MOCK}/v1",
            "COPILOT_MODEL": model or "m",
        }
        # With no one to ask, it would refuse each call that the agent's own file allows.
        flags = ["--no-auto-update", "--allow-all-tools", *(["--agent", main] if main else [])]
        return [self.install() / "copilot", *flags, "-p", prompt], environment

    def trust(self, home, project):
        _save(home / ".copilot" / "config.json", {"trustedFolders": [str(project)]})
        return {}


class Codex(Program):
    name, pinned = "codex", "0.177.3"
    package, archive = "@openai/codex", f"@openai/codex@{{}}-linux-{_CPU}"

    def start(self, agent, task):
        return {
            "name": "multi_agent_v1.spawn_agent",
            "args": {"agent_type": agent, "message": task},
        }

    def prepare(self, home, project, servers, prompt, main, model):
        off = (
            *("plugins", "remote_plugin", "apps", "remote_models", "api_key_model_discovery"),
            *("statsig_gates", "daemon_auto_start", "daemon_updates", "in_app_updates"),
            *("enable_request_compression", "shell_snapshot"),
        )
        provider = {"name": "mock", "base_url": f"{MOCK}/v1", "wire_api": "responses"}
        config = {
            "model": model or "m",
            "model_provider": "mock",
            "check_for_update_on_startup": False,
            "cli_auth_credentials_store": "file",
            "mcp_oauth_credentials_store": "file",
            "chatgpt_base_url": MOCK,
            "openai_base_url": f"{MOCK}/v1",
            "approval_policy": "never",
            "sandbox_mode": "workspace-write",
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "otel": dict.fromkeys(("exporter", "trace_exporter", "metrics_exporter"), "none"),
            "features": dict.fromkeys(off, False),
            "agents": {"max_threads": 1000},
            "model_providers": {"mock": provider},
            "mcp_servers": {name: {"url": mcp_url(name), "required": True} for name in servers},
            "projects": {str(project): {"trust_level": "trusted"}},
        }
        _save(home / ".codex" / "config.toml", config)
        program = next(self.install().glob("vendor/*/bin/codex"))
        return [program, "exec", prompt], {"CODEX_HOME": str(home / ".codex")}

    def trust(self, home, project):
        asked = [
            {
                "id": 1,
                "method": "initialize",
                "params": {"clientInfo": {"name": "t", "version": "1"}},
            },
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project)]}},
        ]
        program = next(self.install().glob("vendor/*/bin/codex"))
        environment = {"HOME": str(home), "TMPDIR": str(home), "CODEX_HOME": str(home / ".codex")}
        with subprocess.Popen(
            ["timeout", "60", *OFFLINE, program, "app-server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=project,
            env=environment | {"PATH": "/usr/bin:/bin"},
        ) as server:
            print(*map(json.dumps, asked), sep="\n", file=server.stdin, flush=True)
            reply = next(found for found in map(json.loads, server.stdout) if found.get("id") == 2)
            server.terminate()
        hooks = reply["result"]["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        with (home / ".codex" / "config.toml").open("a") as config:
            config.write(tomli_w.dumps({"hooks": {"state": state}}))
        return {}


class Gemini(Program):
    name, pinned = "gemini", "0.72.0"
    package, archive = "@google/gemini-cli", "@google/gemini-cli@{}"

    def start(self, agent, task):
        return {"name": "invoke_agent", "args": {"agent_name": agent, "prompt": task}}

    def prepare(self, home, project, servers, prompt, main, model):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"disableLoopDetection": True},
            "mcpServers": {name: {"httpUrl": mcp_url(name)} for name in servers},
        }
        _save(home / ".gemini" / "settings.json", settings)
        # What it records when a user accepts a project's agents.
        accepted = {}
        for file in project.glob(".gemini/agents/*.md"):
            if name := re.search(r"(?m)^name: *['\"]?([\w-]+)", file.read_text()):
                accepted.setdefault(name[1], hashlib.sha256(file.read_bytes()).hexdigest())
        _save(home / ".gemini" / "acknowledgments" / "agents.json", {str(project): accepted})
        environment = {
            "GEMINI_API_KEY": "none",
            "GOOGLE_GEMINI_BASE_URL": MOCK,
            "GEMINI_TELEMETRY_ENABLED": "false",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }
        program = [shutil.which("node"), self.install() / "bundle" / "gemini.js"]
        # With no one to ask, it would withhold each tool that needs a user's consent.
        flags = ["--approval-mode", "yolo", "--model", model or "gemini-2.5-pro"]
        return [*program, *flags, "-p", prompt], environment


PROGRAMS = {program.name: program for program in (OpenCode(), Copilot(), Codex(), Gemini())}
