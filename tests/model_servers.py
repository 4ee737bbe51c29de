"""Chat servers for tests: a real Ollama, a real llama-server, and a stub for faults.

Each listens on a loopback port that its fixture chose. The real ones serve SmolLM2-135M, which is
downloaded and converted on first use, and then kept in pytest's cache.
"""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from eidos.models.local.hub import model_file

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMOL_FILES = [
    "config.json",
    "generation_config.json",
    "model.safetensors",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
]
MODELFILE = '''FROM {folder}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''
"""One thread, because several spin while they wait for each other on a busy machine."""


@dataclass(frozen=True)
class ModelServer:
    spec: str
    env: Mapping[str, str]

    def use(self, monkeypatch):
        """Points Eidos at the server for one test, and returns the spec."""
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self.spec


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _is_ready(port, path):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def _serving(command, port, ready_path, home, env=()):
    log = home / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            command,
            env={"PATH": os.environ["PATH"], "HOME": str(home), **dict(env)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 60
        while not _is_ready(port, ready_path):
            starting = server.poll() is None and time.monotonic() < deadline
            assert starting, f"{command[0]} did not start:\n{log.read_text()[-2000:]}"
            time.sleep(0.05)
        yield
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(10)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


@contextmanager
def _ollama(ollama, models, home):
    port = free_port()
    address = {"OLLAMA_HOST": f"127.0.0.1:{port}"}
    settings = {"OLLAMA_MODELS": str(models), "OLLAMA_NO_CLOUD": "1", "OLLAMA_NOPRUNE": "1"}
    # Installed beside llama.cpp, Ollama finds that package's ggml before its own, and crashes.
    own_ggml = Path(ollama).resolve().parent.parent / "lib/ollama/libggml-base.so"
    if own_ggml.exists():
        settings["LD_PRELOAD"] = str(own_ggml)
    with _serving([ollama, "serve"], port, "/api/version", home, address | settings):
        yield address


def _run(*command, env=None):
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr[-2000:]


@pytest.fixture(scope="session")
def smol_model(request, program, tmp_path_factory):
    """A folder with Ollama's store in `ollama/`, and the same model as `smol.gguf`."""
    cache = getattr(request.config, "cache", None)
    kept = (cache.mkdir("models") if cache else tmp_path_factory.mktemp("models")) / "smol-1"
    if kept.exists():
        return kept
    ollama, quantize = program("ollama"), program("llama-quantize")
    with tempfile.TemporaryDirectory(dir=kept.parent) as folder:
        scratch = Path(folder)
        source, built = scratch / "source", scratch / "built"
        source.mkdir()
        for name in SMOL_FILES:  # Ollama refuses the links that the hub's cache is made of.
            shutil.copyfile(model_file(SMOL, name), source / name)
        (scratch / "Modelfile").write_text(MODELFILE.format(folder=source))
        with _ollama(ollama, built / "ollama", scratch) as address:
            env = {"HOME": folder, **address}
            _run(ollama, "create", "smol", "-f", scratch / "Modelfile", env=env)
        (manifest,) = built.glob("ollama/manifests/*/library/smol/latest")
        layers = json.loads(manifest.read_text())["layers"]
        (digest,) = (layer["digest"] for layer in layers if layer["mediaType"].endswith(".model"))
        _run(
            quantize, built / "ollama/blobs" / digest.replace(":", "-"), built / "smol.gguf", "Q8_0"
        )
        with suppress(OSError):  # Another test run was quicker.
            built.rename(kept)
    return kept


@pytest.fixture(scope="session")
def ollama_server(program, smol_model, tmp_path_factory):
    with _ollama(
        program("ollama"), smol_model / "ollama", tmp_path_factory.mktemp("ollama")
    ) as env:
        yield ModelServer("ollama:smol", env)


@pytest.fixture(scope="session")
def llama_server(program, smol_model, tmp_path_factory):
    port, key = free_port(), "llama-test-key"
    command = [program("llama-server"), "--model", smol_model / "smol.gguf", "--alias", "smol"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--api-key", key]
    command += ["--ctx-size", "4096", "--parallel", "1", "--threads", "1"]
    with _serving(command, port, "/health", tmp_path_factory.mktemp("llama")):
        env = {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1", "OPENAI_API_KEY": key}
        yield ModelServer("openai:smol", env)


@dataclass(frozen=True)
class Response:
    """What the stub sends. The body is JSON data, bytes, or an iterator of chunks."""

    body: object = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Received:
    path: str
    headers: Mapping[str, str]
    json: dict


HANG = object()
"""A step that never answers."""
DROP = object()
"""A step that closes the connection without a word."""


class StubServer(ThreadingHTTPServer):
    """Answers each POST with the next step of its script; the last step repeats.

    A step is a reply's text (sent in Ollama's or OpenAI's shape, by the route), a `Response`,
    `HANG`, `DROP`, or a function from a `Received` to one of these.
    """

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _StubHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.env = {"OLLAMA_HOST": self.url, "OPENAI_BASE_URL": f"{self.url}/v1"}
        self.requests = []
        self.connections = 0
        self.open_connections = set()
        self._steps = ["{}"]
        self._lock = threading.Lock()

    def script(self, *steps):
        self._steps = list(steps)

    def respond(self, received):
        with self._lock:
            self.requests.append(received)
            step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        step = step(received) if callable(step) else step
        if not isinstance(step, str):
            return step
        message = {"role": "assistant", "content": step}
        if received.path.endswith("/api/chat"):
            counts = {"prompt_eval_count": 11, "eval_count": 7}
            return Response({"message": message, "done": True, "done_reason": "stop", **counts})
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        usage = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}
        about = {"id": "1", "object": "chat.completion", "created": 1, "model": "stub"}
        return Response({**about, "choices": [choice], "usage": usage})

    def process_request(self, request, client_address):
        self.connections += 1
        self.open_connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request):
        super().shutdown_request(request)
        self.open_connections.discard(request)


class _StubHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = self.server.respond(Received(self.path, self.headers, body))
        if response is HANG:
            self.rfile.read()
        if response is HANG or response is DROP:
            self.close_connection = True
            return
        content = response.body
        if isinstance(content, dict | list):
            content = json.dumps(content).encode()
        whole = isinstance(content, bytes)
        framing = {"Content-Length": str(len(content))} if whole else {"Connection": "close"}
        self.send_response(response.status)
        for name, value in {
            "Content-Type": "application/json",
            **framing,
            **response.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        chunks: Iterable[bytes] = [content] if whole else content
        for chunk in chunks:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass


@pytest.fixture
def stub_server(monkeypatch):
    """A fresh `StubServer`, which `ollama:` and `openai:` specs reach during the test."""
    with StubServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        for name in ("OPENAI_API_KEY", "OLLAMA_API_KEY"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
        for connection in list(server.open_connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
