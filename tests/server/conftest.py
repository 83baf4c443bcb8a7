import pytest


@pytest.fixture(scope="session")
def client(shop, serving):
    with serving(shop.file, "--allow-host", "Shop.Example") as client:
        yield client
