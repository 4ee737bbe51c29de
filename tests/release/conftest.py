import shutil
from pathlib import Path

import pytest

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def released(request, tmp_path_factory):
    """A copy of what `pin.py` kept of a release, for each release in turn."""
    return shutil.copytree(request.param, tmp_path_factory.mktemp("release") / request.param.name)


@pytest.fixture
def repository(released, tmp_path):
    """The release's repository, in the folder where `cli` runs."""
    return shutil.copytree(released / "repository", tmp_path, dirs_exist_ok=True)
