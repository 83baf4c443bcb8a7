import pytest
from playwright.sync_api import expect

import hierdb
from tests.server.page.bakery import EXAMPLES

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def bakery(tmp_path_factory):
    with hierdb.build(tmp_path_factory.mktemp("page") / "m.duckdb", EXAMPLES) as model:
        yield model


@pytest.fixture(scope="session")
def address(serving, bakery):
    with serving(bakery.file) as client:
        yield str(client.base_url)


@pytest.fixture
def page(screen, address):
    screen.goto(address)
    expect(screen.locator("#model")).to_contain_text("categories")
    return screen


@pytest.fixture
def demo(screen, client):
    screen.goto(str(client.base_url))
    expect(screen.locator("#model")).to_contain_text("categories")
    return screen


@pytest.fixture(scope="module")
def several_address(serving, multi_label):
    with serving(multi_label.file) as client:
        yield str(client.base_url)
