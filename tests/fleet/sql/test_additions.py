"""Vocabularies in a store, exports that carry everything, and a store that may not be written."""

import io
import json
import os
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from databases import run_sql

from eidos import AgentDescriptor, AgentValidationError, Vocabulary
from eidos.fleet import Fleet, Outcome

CRAFTS = Vocabulary(
    uri="urn:acme:crafts",
    terms=[
        {"value": "baking", "description": "Makes things in an oven."},
        {"value": "pastry", "parents": ["baking"]},
    ],
)
BAKER = AgentDescriptor(name="baker", capabilities=[{"name": "baking", "vocabulary": CRAFTS.uri}])


def test_vocabularies_are_stored_with_their_tenants_agents(store_url):
    with Fleet(store_url, vocabularies=[CRAFTS]) as fleet:
        fleet.register(BAKER)
    with Fleet(store_url, embedder=None) as fleet:
        fleet.register(BAKER, tenant="other")
        assert fleet.find(capability="pastry").agents == (BAKER,)
        assert fleet.probe("baker", "pastry").match == "broader"
        assert fleet.route("x", capability="pastry").matches
        assert fleet.find(capability="pastry", tenant="other").agents == ()
        fleet.register(BAKER, vocabularies=[CRAFTS.replace(terms=CRAFTS.terms[:1])])
        assert fleet.find(capability="pastry").agents == ()


def test_an_export_carries_all_of_it_to_either_database(fleet, tmp_path):
    source = Fleet(":memory:", vocabularies=[CRAFTS])
    source.register(BAKER)
    source.label("baker", "production")
    source.register(BAKER.replace(version="2"))
    source.label("baker", "production")
    source.record(
        [Outcome(agent_id="baker", task="x", result="failure", cost=0.5, latency_ms=7)] * 9
    )
    source.recover("baker")
    for reason in ("hold", "limit"):
        source.degrade("baker", reason, timedelta(hours=1), keep=True)
    source.export(tmp_path / "export")
    fleet.load(tmp_path / "export")
    fleet.export(again := io.StringIO())
    assert again.getvalue() == (tmp_path / "export").read_text()
    for question in (Fleet.labels, Fleet.degradations, Fleet.outcomes_by_revision):
        assert question(fleet, "baker") == question(source, "baker")
    assert fleet.probe("baker", "pastry") == source.probe("baker", "pastry")
    assert fleet.vocabularies().get(CRAFTS.uri) == CRAFTS
    assert fleet.undo_label("baker", "production").revision == 1


def test_loading_refuses_a_secret_by_its_line_and_never_shows_it(tmp_path):
    secret = "hunter2-and-more"
    leaky = AgentDescriptor(name="a", hosts={"claude": {"env": {"API_TOKEN": secret}}})
    Fleet.from_agents([leaky]).export(tmp_path / "export")
    fleet = Fleet(":memory:")
    with pytest.raises(AgentValidationError, match=r"export:2.*literal secret") as refused:
        fleet.load(tmp_path / "export")
    assert (secret in str(refused.value), fleet.find().agents) == (False, ())
    assert fleet.load(tmp_path / "export", allow_secrets=True)["revision"] == 1


READER = """
import json, os, sys
from eidos.fleet import Fleet, StoreError

if os.geteuid() == 0:  # Root may write anything, unless it gives that right up.
    import ctypes
    assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0
with Fleet(sys.argv[1], embedder=None) as fleet:
    found = [match.agent_id for match in fleet.route("baking", label="production").matches]
    try:
        fleet.remove("baker")
    except StoreError as error:
        print(json.dumps([found, str(error)]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It gives up Linux's capabilities.")
@pytest.mark.parametrize("is_open", [False, True], ids=["closed", "copied in use"])
def test_a_store_that_may_not_be_written_is_read_and_left_as_it_is(tmp_path, is_open):
    mount = tmp_path / "mount"
    with Fleet(tmp_path / "live" / "fleet.db") as fleet:
        fleet.register(BAKER)
        fleet.label("baker", "production")
        if not is_open:
            fleet.close()
        shutil.copytree(tmp_path / "live", mount, ignore=shutil.ignore_patterns("*-shm"))
    before = {path: path.read_bytes() for path in mount.iterdir()}
    for path in (*before, mount):
        path.chmod(0o555)
    try:
        command = [sys.executable, "-c", READER, mount / "fleet.db"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    finally:
        os.chmod(mount, 0o755)
    assert done.stderr == ""
    found, refusal = json.loads(done.stdout)
    assert (found, "read-only" in refusal) == (["baker"], True)
    assert {path: path.read_bytes() for path in mount.iterdir()} == before


@pytest.mark.skipif(sys.platform != "linux", reason="It gives up Linux's capabilities.")
@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_an_old_store_that_may_not_be_written_opens_and_leaves_no_file(tmp_path, release):
    store, scratch = tmp_path / "old.db", tmp_path / "scratch"
    scratch.mkdir()
    dump = Path(__file__).parents[2] / "release" / release / "store.sqlite.sql"
    run_sql(str(store), dump.read_text("utf-8"))
    store.chmod(0o444)
    before = store.read_bytes()
    script = READER.replace('"baking", label="production"', '"tide tables"')
    script = script.replace("str(error)]))", "str(error)]), flush=True); os._exit(0)")  # Killed.
    command, env = [sys.executable, "-c", script, store], os.environ | {"TMPDIR": str(scratch)}
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=env)
    found, refusal = json.loads(done.stdout)
    assert (found, f"{store} may not be written" in refusal) == (["tide-reader"], True)
    assert (store.read_bytes(), set(tmp_path.rglob("*"))) == (before, {store, scratch})
