import re
import socket
import sys
from pathlib import Path

import pytest

from hierdb.server import limits

JSON = {"content-type": "application/json"}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_listens_on_loopback_alone(client):
    assert client.base_url.host == "127.0.0.1"
    sockets = Path(f"/proc/{client.pid}/net/tcp").read_text()
    listening = re.findall(rf"(\w+):{client.base_url.port:04X} \w+:0000 0A", sockets)
    assert listening == ["0100007F"]


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:80", 200), ("[::1]", 200), ("shop.example", 200), ("other.example", 403)],
)
def test_it_answers_only_to_its_own_names(client, host, status):
    assert client.get("/health", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "sender", [{"origin": "https://other.example"}, {"sec-fetch-site": "cross-site"}]
)
def test_other_sites_may_link_to_the_page_but_not_call(client, sender):
    assert client.post("/classify", json={"text": "pan"}, headers=sender).status_code == 403
    assert client.get("/", headers=sender).status_code == 200


def test_a_body_may_reach_the_limit_but_not_pass_it(client):
    body = b'{"text": "pan"}'.ljust(limits.MAX_JSON_BYTES)

    assert client.post("/classify", content=body, headers=JSON).status_code == 200
    for too_long in (body + b" ", iter([body, b" "])):  # with a declared length, and without
        reply = client.post("/classify", content=too_long, headers=JSON)
        assert (reply.status_code, "8 MB" in reply.text) == (413, True)


def test_a_large_file_is_refused_before_it_is_sent(client):
    head = f"POST /classify_file HTTP/1.1\r\nHost: localhost\r\nContent-Length: {2**30}\r\n\r\n"
    with socket.create_connection((client.base_url.host, client.base_url.port), 30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"texts": [""] * 10_001}, 422, "at most 10000"),
        ({"texts": [""] * 1_001, "k": 100}, 413, "100,000 answers"),
        ({"texts": [""], "k": 101}, 422, "k: "),
        ({"texts": ["a" * 5_000_001]}, 400, "5,000,000 characters"),
    ],
)
def test_a_batch_has_limits(client, body, status, cause):
    reply = client.post("/classify_many", json=body)
    assert (reply.status_code, cause in reply.text) == (status, True), reply.text


def test_a_packed_body_or_a_form_is_refused(client):
    reply = client.post("/classify", content=b"x", headers={"content-encoding": "gzip"})
    assert reply.status_code == 415
    assert client.post("/classify_file", files={"file": b"text\npan"}).status_code == 415


def test_a_taken_port_or_a_missing_model_is_one_message(client, shop, cli):
    taken = cli("serve", shop.file, "--port", client.base_url.port, status=1)
    assert "is taken" in taken.stderr
    assert "no model at" in cli("serve", "absent.duckdb", "--port", 0, status=1).stderr


def test_a_text_to_explain_has_a_limit(client):
    text = "pan ".ljust(limits.MAX_EXPLAINED_CHARACTERS)

    assert client.post("/explain", json={"text": text}).json()[0]["words"]
    reply = client.post("/explain", json={"text": text + "x"})
    assert (reply.status_code, "100000 characters" in reply.text) == (422, True)


@pytest.mark.parametrize("huge", [2**63, 10**40])
def test_a_huge_number_gets_a_message(client, huge):
    replies = [
        client.get("/classify", params={"text": "pan", "k": huge}),
        client.post("/explain", json={"text": "pan", "k": huge}),
        client.post("/classify_file", params={"k": huge}, content="text\npan"),
        *(client.get("/tree", params={name: huge}) for name in ("depth", "offset", "limit")),
    ]
    assert all(reply.status_code == 422 and "less than" in reply.text for reply in replies)
