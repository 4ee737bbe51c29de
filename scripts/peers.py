"""Tries Eidos's output on the real programs, which are too heavy for CI.

Usage: python scripts/peers.py SCRATCH [CORPUS]

Installs Gemini CLI's loader (with npm) and five agent frameworks (with uv) under SCRATCH. The
recipes of docs/applications.md talk only to a stand-in server on a loopback port.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from markdown_it import MarkdownIt

import eidos
from eidos.project.loading import read_files
from eidos.project.roots import tree_of
from eidos.workspace.sync.building import build
from eidos.workspace.sync.host_files import read_host_file
from eidos.workspace.sync.importing import import_agents

ROOT = Path(__file__).absolute().parent.parent
REPLY = '{"said": "Twelve bolts."}'
RECIPES = {
    "with_pydantic_ai.py": ["pydantic-ai-slim[openai]", ROOT],
    "with_agents_sdk.py": ["openai-agents", ROOT],
    "with_langchain.py": ["langchain", "langchain-openai", ROOT],
    "with_crewai.py": ["crewai", "crewai>=1.15", ROOT],
    "with_adk.py": ["google-adk", ROOT],
}
LOADER = """
import { loadAgentsFromDirectory } from '@google/gemini-cli-core';
const { agents, errors } = await loadAgentsFromDirectory(process.argv[1]);
const read = agents.map((one) => [one.name, one.promptConfig?.systemPrompt, one.toolConfig?.tools]);
process.stdout.write(JSON.stringify({ read, errors: errors.map(String) }), () => process.exit());
"""


def run(*command, **options):
    """A command's output. A failure shows what it printed."""
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=900, **options)
    if done.returncode:
        sys.exit(f"{command[:3]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def gemini(scratch, sources):
    """Every file built for Gemini loads there, with the prompt and the tools that we read."""
    home, work = scratch / "gemini", scratch / "gemini-work"
    shutil.rmtree(work, ignore_errors=True)
    home.mkdir(parents=True, exist_ok=True)
    run("npm", "install", "--prefix", home, "--ignore-scripts", "@google/gemini-cli-core")
    import_agents(sources, work / "agents")
    result = build([ROOT / "examples", work / "agents"], ["gemini"], work)
    built = [one.path for one in result.files if one.status == "written"]

    def load(folder):
        return json.loads(run("node", "--input-type=module", "-e", LOADER, folder, cwd=home))

    loaded = load(work / ".gemini" / "agents")
    theirs = {name: (prompt, tools is None) for name, prompt, tools in loaded["read"]}
    ours = [one.agent for file in read_files(built) for one in file.agents]
    same = sum(theirs.get(one.id) == (one.briefing or "", one.tools is None) for one in ours)
    refused = len(result.files) - len(built)
    print(f"Gemini CLI loads {same} of {len(built)} built files ({refused} more were refused)")
    print(*loaded["errors"], sep="\n", end="")
    originals = [file.path for file in read_files(sources) if "gemini" in file.path.parts]
    accepted = sum(len(load(folder)["read"]) for folder in {path.parent for path in originals})
    expected = sum(
        not read_host_file(path, "gemini", tree_of(path)).source.rejections for path in originals
    )
    print(f"Of {len(originals)} original files it accepts {accepted}; Eidos expects {expected}")
    return built and same == len(built) and accepted == expected


class Stub(BaseHTTPRequestHandler):
    """Answers as OpenAI and Gemini do. As the proxy for all other hosts, it refuses."""

    def do_POST(self):
        """Record a request, and reply."""
        self.server.requests.append(
            json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        )
        message = {"role": "assistant", "content": REPLY}
        reply = {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": "stub",
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
        if "generateContent" in self.path:
            content = {"role": "model", "parts": [{"text": REPLY}]}
            reply = {"candidates": [{"content": content, "finishReason": "STOP"}]}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *arguments):
        """Stay quiet."""


def recipes(scratch):
    """Each recipe runs, and its model is sent the whole prompt."""
    work = scratch / "recipes"
    for block in MarkdownIt().parse((ROOT / "docs" / "applications.md").read_text("utf-8")):
        if title := re.search(r'title="(.+)"', block.info):
            (work / title[1]).parent.mkdir(parents=True, exist_ok=True)
            (work / title[1]).write_text(block.content, "utf-8")
    prompt = eidos.render(eidos.load(work / "clerk.yaml")).content
    with ThreadingHTTPServer(("127.0.0.1", 0), Stub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        results = [recipe(name, work, server, prompt) for name in RECIPES]
        server.shutdown()
    return all(results)


def recipe(name, work, server, prompt):
    """One recipe, in its own environment, with no key and no telemetry."""
    home, url = work / f"{name}.venv", f"http://127.0.0.1:{server.server_port}"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run("uv", "venv", "--allow-existing", "--python", sys.executable, home)
    run("uv", "pip", "install", "--python", python, *RECIPES[name])
    environment = {
        **{key: os.environ[key] for key in ("PATH", "SYSTEMROOT") if key in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE"), str(work)),
        **dict.fromkeys(("OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"), url),
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY"), url),
        **dict.fromkeys(("OPENAI_API_KEY", "GOOGLE_API_KEY"), "unused"),
        **dict.fromkeys(("OTEL_SDK_DISABLED", "CREWAI_DISABLE_TELEMETRY"), "true"),
        **dict.fromkeys(("CREWAI_TRACING_ENABLED", "LANGSMITH_TRACING"), "false"),
        "CREWAI_DISABLE_VERSION_CHECK": "true",
        "NO_PROXY": "127.0.0.1",
    }
    server.requests = []
    printed = run(str(python), name, cwd=work, env=environment, stdin=subprocess.DEVNULL)
    sent = (json.dumps(prompt)[1:-1], "count_bin", "said")
    arrived = all(part in json.dumps(server.requests) for part in sent) and "bolts." in printed
    package = RECIPES[name][0].partition("[")[0]
    version = run(
        str(python), "-c", f"import importlib.metadata as m; print(m.version({package!r}))"
    )
    print(f"{package} {version.strip()}: the prompt {'arrives whole' if arrived else 'IS LOST'}")
    return arrived


def main(scratch, corpus=None):
    """Run both parts. Without a corpus, the test cases are built."""
    sources = [Path(corpus).absolute() if corpus else ROOT / "tests" / "cases"]
    return int(
        not all([gemini(Path(scratch).absolute(), sources), recipes(Path(scratch).absolute())])
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
