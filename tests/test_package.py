import importlib
import subprocess
import sys

import pytest


@pytest.mark.parametrize("name", ["eidos", "eidos.evals", "eidos.fleet", "eidos.verification"])
def test_every_listed_name_can_be_imported(name):
    package = importlib.import_module(name)
    assert all(getattr(package, export) is not None for export in package.__all__)
    assert not hasattr(package, "absent")


def test_a_first_render_loads_nothing_heavy():
    script = (
        "import sys, eidos; eidos.render(eidos.AgentDescriptor(name='A', goals=['g']));"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"yaml", "markdown_it", "rich", "cyclopts", "httpx2", "sqlalchemy", "numpy"}
    assert not loaded & heavy
