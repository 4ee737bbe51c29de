"""A real `eidos serve`, on a loopback port that it chose, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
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


def eventually(condition, seconds=30):
    """What the condition gives once it holds."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.02)
    return result
