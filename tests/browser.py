"""A real Chromium for the tests of pages."""

import asyncio

import pytest

# Chromium would otherwise call its maker's hosts at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LOOP = pytest.StashKey[asyncio.AbstractEventLoop]()


@pytest.fixture(scope="session")
def browser(program, pytestconfig):
    """A playwright `Browser`."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        loop = pytestconfig.stash[LOOP] = asyncio.get_running_loop()
        yield chromium
        asyncio._set_running_loop(loop)
        chromium.close()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Playwright leaves its loop marked as running, which would fail other tests' `asyncio.run`."""
    if loop := item.config.stash.get(LOOP, None):
        asyncio._set_running_loop(loop if "browser" in item.fixturenames else None)
