import asyncio
import contextvars
import signal
import subprocess
import sys

import pytest

from eidos.models.blocking import run_sync

tenant = contextvars.ContextVar("tenant")


def in_a_loop(coroutine):
    async def cell():
        return run_sync(coroutine)

    return asyncio.run(cell())


@pytest.mark.parametrize("run", [run_sync, in_a_loop])
def test_results_errors_and_context_cross_over(run):
    async def divided(by):
        await asyncio.sleep(0)
        return tenant.get() / by

    tenant.set(6)
    assert run(divided(2)) == 3
    with pytest.raises(ZeroDivisionError) as caught:
        run(divided(0))
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    "call",
    [
        "run_sync(work())",
        "asyncio.run(cell())",
        "asyncio.new_event_loop().run_until_complete(cell())",
    ],
)
def test_ctrl_c_cancels_the_coroutine_and_waits_for_its_cleanup(call):
    script = f"""
import asyncio, signal
from eidos.models.blocking import run_sync
signal.signal(signal.SIGINT, signal.default_int_handler)

async def work():
    try:
        await asyncio.sleep(0.2)
        print("started", flush=True)
        await asyncio.sleep(600)
    finally:
        await asyncio.sleep(0.05)
        print("cleaned")

async def cell():
    run_sync(work())

try:
    {call}
except KeyboardInterrupt:
    print("interrupted")
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            assert child.stdout.readline() == "started\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == "cleaned\ninterrupted\n"
        finally:
            child.kill()
