import asyncio

import pytest
from servers import TEAM

from eidos.evals import aevaluate, evaluate


def test_it_gives_what_evaluate_gives():
    assert asyncio.run(aevaluate(TEAM)).to_dict() == evaluate(TEAM).to_dict()


def test_an_async_model_runs_on_the_callers_loop_and_is_cancelled_with_it(tmp_path):
    async def main():
        asked, loops, ended = asyncio.Event(), set(), []

        async def model(*request, **options):
            loops.add(asyncio.get_running_loop())
            asked.set()
            try:
                await asyncio.sleep(600)
            finally:
                ended.append(True)

        run = asyncio.create_task(aevaluate(TEAM, judge=model, out=tmp_path))
        await asyncio.wait_for(asked.wait(), 60)
        run.cancel()
        with pytest.raises(asyncio.CancelledError):
            await run
        assert (loops, bool(ended)) == ({asyncio.get_running_loop()}, True)
        return await aevaluate(TEAM, out=tmp_path)  # The folder has been given up.

    assert asyncio.run(main()).to_dict() == evaluate(TEAM).to_dict()
