"""Each page's examples run in order, in a folder that holds a copy of `examples/`.

A block with `title="NAME"` is written to that file. A `python` block is run. In a `console`
block each `$` command is run, and must print the lines below it, where `...` stands for any
text; one that is meant to fail ends in `# exits N`. `sh` blocks install things, or need a model
or a server of the reader's own, and are not run.
"""

import doctest
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run_console(block):
    for command, expected in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block):
        done = subprocess.run(
            ["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        status = re.search(r"# exits (\d+)$", command)
        assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{done.stdout}"
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        matches = doctest.OutputChecker().check_output(expected, done.stdout, flags)
        assert matches or not expected, f"{command}\n{done.stdout}"


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {"__name__": "example"}
    for block in MarkdownIt().parse(page.read_text("utf-8")):
        if title := re.search(r'title="(.+)"', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, "utf-8")
        elif block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), names)
        elif block.info == "console":
            run_console(block.content)


@each_page
def test_generated_tables_are_current(page):
    refreshed = runpy.run_path(str(ROOT / "scripts" / "reference.py"))["refreshed"]
    text = page.read_text("utf-8")
    assert text == refreshed(text), "Run: python scripts/reference.py"


@each_page
def test_links_lead_somewhere(page):
    tokens = MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))
    parts = (part for token in tokens for part in token.children or ())
    targets = (part.attrGet("href") or part.attrGet("src") for part in parts)
    files = [target.partition("#")[0] for target in targets if target and "://" not in target]
    assert [file for file in files if not (page.parent / file).exists()] == []
