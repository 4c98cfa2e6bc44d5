import shutil

import pytest


@pytest.fixture
def visit():
    """Opens a file. Any request for another, any message and any dialog fails the test."""
    from playwright.sync_api import sync_playwright

    events, opened = [], []
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)

        def open_page(path, width=1200):
            page = browser.new_page(viewport={"width": width, "height": 800})
            for event in ("console", "pageerror", "dialog", "request"):
                page.on(event, lambda happened: events.append(getattr(happened, "url", happened)))
            opened.append(path.as_uri())
            page.goto(path.as_uri())
            return page

        yield open_page
    assert [str(event) for event in events] == opened
