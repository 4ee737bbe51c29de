import subprocess
import sys

SCRIPT = """
import sys
from eidos.cli.progress import progress_shown
from eidos.evals.runner import Progress

with progress_shown(resumable=False) as listen:
    listen(Progress(1, 2))
print("rich" in sys.modules)
"""


def test_without_a_terminal_no_bar_is_loaded():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("False\n", "")
