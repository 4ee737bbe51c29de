"""A cached enriched render beside a structural one, and what a hit on disk has to load."""

import subprocess
import sys
import tempfile
from pathlib import Path

from timing import machine, medians, report

import eidos

EXAMPLE = Path(__file__).parent.parent / "examples" / "team" / "release-reviewer.yaml"
HEAVY = {"httpx2", "httpx", "pydantic_ai", "numpy", "tokenizers", "safetensors", "huggingface_hub"}

DISK_HIT = """
import sys, eidos
renderer = eidos.Renderer("ollama:absent", checker="nli", cache=sys.argv[2])
assert renderer.render(eidos.load(sys.argv[1])).enriched
print(*sys.modules)
"""


def echo(request):
    return request.messages[-1].content


def memory_hit(folder: str) -> None:
    agent, renderer = eidos.load(EXAMPLE), eidos.Renderer(echo, cache=folder)
    goals = [f"Review change {number}" for number in range(200)]
    # Contexts that are equal to earlier ones but are new objects, as a server's would be.
    batches = [[eidos.AgentPromptContext().with_goal(goal) for goal in goals] for _ in range(23)]
    assert all(renderer.render(agent, task).enriched for task in batches.pop())
    spare = batches[0]
    times = medians(
        {
            "Renderer, from memory": lambda: [renderer.render(agent, c) for c in batches.pop()],
            "eidos.render": lambda: [eidos.render(agent, task) for task in spare],
        },
        21,
    )
    cached, plain = times.values()
    figures = {name: f"{seconds / len(goals) * 1e6:.1f} µs" for name, seconds in times.items()}
    result = f"{cached / plain:.2f} times as long (target: at most 10)"
    report("An enriched render that was made before", figures, result, cached <= 10 * plain)


def disk_hit(folder: str) -> None:
    from eidos.models.chat.client import ModelClient

    def stand_in(request):
        return echo(request).replace("Find defects", "Look for defects")

    # With the real backend's identity, the function fills the cache that the backend reads.
    stand_in.identity = ModelClient("ollama:absent").identity
    assert (
        eidos.Renderer(stand_in, checker="nli", cache=folder).render(eidos.load(EXAMPLE)).enriched
    )
    command = [sys.executable, "-c", DISK_HIT, str(EXAMPLE), folder]
    loaded = HEAVY.intersection(subprocess.check_output(command, text=True, timeout=60).split())
    figures = {"models and HTTP clients loaded": ", ".join(sorted(loaded)) or "none"}
    report("A new process served from disk, with nli", figures, "target: none", not loaded)


if __name__ == "__main__":
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        memory_hit(scratch)
        disk_hit(scratch)
