import pytest


@pytest.fixture(autouse=True)
def _programs_that_the_hosts_need(program):
    for name in ("npm", "node", "unshare", "rg"):
        program(name)
