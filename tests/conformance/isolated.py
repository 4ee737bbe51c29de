"""Runs the mock and one host. `observing.py` starts this in a network namespace of its own."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import threading

from mock_model import Play, Server


def main():
    job = json.load(sys.stdin)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True, timeout=30)
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("A host is run only where loopback is the whole network.")
    play = Play(job["tasks"], job["is_main"])
    server = Server(job["port"], play, job["servers"])
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with open(job["log"], "w") as log:
        host = subprocess.Popen(
            job["command"],
            env=job["environment"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        host.wait(job["deadline"])
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(host.pid, signal.SIGKILL)
    json.dump(play.seen, sys.stdout)


if __name__ == "__main__":
    main()
