import csv
import io
import signal
from collections import Counter

import httpx

import hierdb
from tests.contents import documents
from tests.samples import GOODS, goods, rows

TRUTH = dict(goods(1, 500, noise=0.15))


def held(file):
    """What reviews have taught, and the sample's rows."""
    with hierdb.open(file) as model:
        query = "SELECT text, replace(key, chr(31), ' > '), rows FROM _hierdb.calibration_sample"
        return documents(model) - set(goods(0, 100, noise=0)), set(rows(model, query))


def work(review, count, label=TRUTH.get):
    card, cards = review.card(), []
    while card and len(cards) < count:
        cards.append(card)
        card = review.decide(card, label(card["text"]))
    return cards


def downloaded(review):
    reply = review.get("/download", params={"precision": 0.8})
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_from_a_feed_to_a_download_at_the_promised_precision(reviewing, model):
    with reviewing([*TRUTH, "", "=x+y"]) as review:
        assert "does not show a precision of 0.8" in review.learned()["shortfall"]
        cards = work(review, 160, lambda text: TRUTH.get(text, "(nowhere)"))
        filed, progress = downloaded(review), review.learned()

    assert [row["sku"] for row in filed] == [f"{number:04}" for number in range(502)]
    assert (filed[-2]["status"], filed[-1]["title"]) == ("no_evidence", "'=x+y")
    by = {who: [r for r in filed[:500] if r["decided_by"] == who] for who in ("person", "model")}
    assert {row["title"] for row in by["person"]} == {card["text"] for card in cards} - {"=x+y"}
    for row in by["person"]:
        assert (row["category"], row["status"]) == (TRUTH[row["title"]], "filed")
        assert row["code"] == f"C{GOODS.index(row['category']):02}"
    assert (progress["by_person"], progress["by_model"]) == (160, len(by["model"]))
    right = [row["category"] == TRUTH[row["title"]] for row in by["model"]]
    assert sum(right) >= 0.8 * len(right) > 100

    taught, sample = held(model)
    assert {text for text, _ in taught} == {c["text"] for c in cards if not c["is_random"]}
    assert {text for text, *_ in sample} >= {c["text"] for c in cards if c["is_random"]}
    with hierdb.open(model) as after:
        assert {row["model_revision"] for row in filed} == {after.info()["revision"]}
    assert not model.with_name("m.duckdb.review").exists()


def test_identical_rows_are_decided_once(reviewing):
    with reviewing(["Café table", "cafe  TABLE", "chair", "café table"]) as review:
        cards = work(review, 10, lambda text: "(nowhere)" if text == "chair" else GOODS[1])
        filed = downloaded(review)
    assert sorted(card["identical"] for card in cards) == [1, 3]
    assert [row["category"] for row in filed] == [GOODS[1], GOODS[1], "", GOODS[1]]
    assert (filed[2]["status"], filed[2]["decided_by"]) == ("nowhere", "person")


def test_every_decision_survives_a_kill(reviewing, model):
    with reviewing(TRUTH, stop=signal.SIGKILL) as review:
        cards = work(review, 9)
        review.post("/undo")
    with reviewing(TRUTH, stop=signal.SIGTERM) as review:
        assert review.get("/turn").json()["last"]["text"] == cards[7]["text"]
        cards[8:] = work(review, 2)
    taught, sample = held(model)
    assert taught | {row[:2] for row in sample} == {(c["text"], TRUTH[c["text"]]) for c in cards}
    assert len(cards) == len({card["text"] for card in cards})


def test_undo_takes_back_what_was_learned_already(reviewing, model):
    with reviewing(TRUTH) as review:
        cards = work(review, 4, lambda text: GOODS[0])
        review.learned()
        for card in reversed(cards[1:]):
            again = review.post("/undo").json()["card"]
            assert (again["text"], again["is_random"]) == (card["text"], card["is_random"])
        review.decide(again, GOODS[1])
        assert review.learned()["by_person"] == 2
    assert held(model) == ({(cards[0]["text"], GOODS[0])}, {(cards[1]["text"], GOODS[1], 1)})


def test_the_sample_stands_for_the_feed_whatever_is_taught_or_skipped(reviewing, model):
    """A third of the feed is one text, which is taught at once. Another third is always skipped."""
    feed = ["bestseller"] * 500 + [f"hard {n}" for n in range(500)] + list(TRUTH)
    with reviewing(feed) as review:
        first, *_ = work(review, 400, (TRUTH | {"bestseller": GOODS[0]}).get)
    assert (first["text"], first["is_random"]) == ("bestseller", False)
    kinds = Counter()
    for text, path, count in held(model)[1]:
        kinds["common" if text == "bestseller" else "labelled" if path else "skipped"] += count
    assert len(kinds) == 3 and all(0.27 < n / kinds.total() < 0.4 for n in kinds.values())


def test_only_its_own_page_can_read_or_write(reviewing, model, cli):
    with reviewing(TRUTH) as review:
        card = review.card()
        decision = {"row": card["row"], "categories": [GOODS[0]]}
        for headers in (
            {"authorization": ""},
            {"authorization": "Bearer wrong"},
            {"origin": "https://other.example"},
            {"sec-fetch-site": "same-site"},
            {"host": "other.example"},
        ):
            assert review.post("/decide", json=decision, headers=headers).status_code == 403
            assert review.get("/turn", headers=headers).status_code == 403
        page = httpx.get(review.base_url, trust_env=False)
        assert review.link.partition("#")[2] not in page.text
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]

        assert review.post("/decide", json=decision | {"row": -1}).status_code == 409
        for wrong in (["Nonsense"], GOODS[:2]):
            assert review.post("/decide", json=decision | {"categories": wrong}).status_code == 400
        second = cli("review", model, "--input", "feed.csv", "--text", "title", status=1)
        assert "Another review" in second.stderr
        assert review.card() == card
    assert held(model) == (set(), set())


def test_a_write_that_fails_is_shown_and_loses_nothing(reviewing, model):
    away = model.with_name("away.duckdb")
    with reviewing(TRUTH) as review:
        model.rename(away)
        (card,) = work(review, 1)
        assert sum(row["decided_by"] == "person" for row in downloaded(review)) == 1
        assert "not yet learned" in review.get("/progress?precision=0.8").json()["problem"]
    away.rename(model)
    with reviewing(TRUTH):
        pass
    assert held(model)[0] == {(card["text"], TRUTH[card["text"]])}
