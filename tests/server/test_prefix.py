import re

import pytest
from fastapi.testclient import TestClient

from hierdb.server import limits
from hierdb.server.app import create_app


@pytest.fixture(scope="module", params=["command", "app"])
def behind_proxy(request, shop, serving):
    """The command's server puts the prefix back on each path; the test client does not."""
    if request.param == "app":
        yield TestClient(create_app(shop.file), "http://localhost", root_path="/shop")
    else:
        with serving(shop.file, "--root-path", "/shop/") as client:
            yield client


def test_uploads_have_their_own_limit(behind_proxy):
    content = "text\n" + ("pan " * 2**18 + "\n") * (limits.MAX_JSON_BYTES // limits.MB + 1)

    assert behind_proxy.post("/preview_file", content=content).json()["rows"] == 9
    assert behind_proxy.post("/classify", content=content).status_code == 413


def test_the_pages_find_their_files(behind_proxy):
    docs = behind_proxy.get("/docs")
    files = re.findall(r"""["']/shop(/\S+\.(?:js|css|json))["']""", docs.text)

    assert "unsafe-inline" in docs.headers["content-security-policy"]
    assert len(files) == 3
    assert all(behind_proxy.get(file).is_success for file in [*files, "/page/main.js"])


def test_other_sites_may_link_but_not_call(behind_proxy):
    def status(path):
        sender = {"sec-fetch-site": "cross-site"}
        return behind_proxy.get(path, headers=sender).status_code

    assert list(map(status, ["/", "/docs", "/health"])) == [200, 200, 403]
