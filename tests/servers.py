"""A real `eidos serve`, on a loopback port that it chose, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2

TEAM = Path(__file__).parent.parent / "examples" / "team"
SERVE = [sys.executable, "-m", "eidos", "serve", "--port", "0", "--json"]


class Server:
    """A command that prints `{"url": ...}` once it answers there."""

    def __init__(self, *arguments, command=SERVE, environment=None):
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8")  # noqa: SIM115
        # The developer's own tokens and collector are not for a test to use.
        own = ("OTEL_", "EIDOS_TOKENS_FILE")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(own)}
        self._data = tempfile.TemporaryDirectory()  # Nor is their data folder.
        inherited["EIDOS_DATA_DIR"] = self._data.name
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=inherited | (environment or {}),
        )
        with ThreadPoolExecutor(1) as reader:
            try:
                self.url = json.loads(reader.submit(self.process.stdout.readline).result(90))["url"]
            except BaseException as error:
                self.process.kill()
                error.add_note(self.log)
                raise
        self.client = self.connect()

    def connect(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx2.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def stop(self):
        """Its exit status after SIGTERM."""
        self.process.terminate()
        try:
            return self.process.wait(40)
        finally:
            self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.client.close()
        self.stop()
        self.process.stdout.close()
        self._log.close()
        self._data.cleanup()


class HeldModel(ThreadingHTTPServer):
    """Stands in for a slow model: each call is held until `release`, and then given `reply`."""

    flags = ("--model", "openai:held", "--no-cache")

    def __init__(self, reply="{}", seconds=60):
        super().__init__(("127.0.0.1", 0), _HeldCall)
        self.reply, self.seconds, self.calls, self.release = reply, seconds, [], threading.Event()
        url = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *error):
        self.release.set()
        self.shutdown()
        self.server_close()


class _HeldCall(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.server.release.wait(self.server.seconds)
        choice = {"message": {"content": self.server.reply}, "finish_reason": "stop"}
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(service, access=None):
    """A client of the application, run in this process: far quicker to start than a command."""
    from starlette.testclient import TestClient

    from eidos.serve.app import create_app
    from eidos.serve.http.access import AccessPolicy

    app = create_app(service, access or AccessPolicy())
    with service, TestClient(app, base_url="http://localhost") as client:
        yield client


def eventually(condition, seconds=30):
    """What the condition gives once it holds."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.02)
    return result
