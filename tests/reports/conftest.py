import pytest


@pytest.fixture(scope="module")
def browser():
    from support.pages import CHROMIUM, sync_api

    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def shared_page(browser):
    """A page of its own for each test would cost more than most of them do."""
    return browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()


@pytest.fixture
def page(shared_page):
    """Fails the test on a script's error, a breach of the page's own policy, or a request."""
    trouble = []
    listeners = {
        "pageerror": lambda error: trouble.append(error),
        "console": lambda message: message.type == "error" and trouble.append(message.text),
        "request": lambda request: request.is_navigation_request() or trouble.append(request.url),
    }
    shared_page.goto("about:blank")
    shared_page.set_viewport_size({"width": 1280, "height": 720})
    shared_page.emulate_media(media="screen", color_scheme="light")
    for event, listener in listeners.items():
        shared_page.on(event, listener)
    yield shared_page
    for event, listener in listeners.items():
        shared_page.remove_listener(event, listener)
    assert trouble == []
