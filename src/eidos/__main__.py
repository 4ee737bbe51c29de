"""The `eidos` program, and `python -m eidos`."""

import gc
import os
import signal
import sys
from types import FrameType


def run() -> int:
    """Run the command line, in a process that ends with it."""
    # Most of a short command's time goes to imports. They leave no garbage, yet Python would look
    # for it among their objects hundreds of times as they load, and once more as it exits.
    gc.set_threshold(100_000)
    # pydantic would read the metadata of every installed package, in search of plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    signal.signal(signal.SIGTERM, _interrupt)
    try:
        from eidos.cli.app import main

        return main()
    except KeyboardInterrupt:  # Before `main` was there to catch it.
        return 130
    finally:
        gc.freeze()


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Treat SIGTERM as Ctrl-C, so that drafts are deleted and finished work is saved."""
    handler = signal.getsignal(signal.SIGINT)  # An event loop has its own, which cancels tasks.
    if not callable(handler):
        raise KeyboardInterrupt
    handler(signal.SIGINT, frame)


if __name__ == "__main__":
    sys.exit(run())
