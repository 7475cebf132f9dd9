import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from harness.browser import CHROMIUM_FLAGS
from harness.support import KEY, Collection


# Playwright keeps an event loop running in this thread, which must not outlive these tests.
@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def stranger(browser):
    """Not signed in. Any script error, dialog, breach of policy or call to another host fails the test."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(60_000)
        context.on("weberror", lambda event: faults.append(event.error.stack))
        context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        context.on("request", lambda request: "://127.0.0.1:" in request.url or faults.append(request.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture
def page(stranger):
    stranger.add_init_script(f"if (location.host) sessionStorage.setItem('likewise-key', '{KEY}')")
    return stranger


@pytest.fixture
def visiting(towns):
    """The id of a fresh intent with two examples."""
    return towns.intent("visiting")["id"]


@pytest.fixture
def own_towns(http):
    """Not shared, since a table has a column for every intent of its collection."""
    return Collection(http).add_towns()
