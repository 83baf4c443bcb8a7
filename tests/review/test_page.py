import csv
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import hierdb
from tests.programs import watched_page
from tests.samples import GOODS, goods, rows, tagged

TRUTH = dict(goods(1, 300, noise=0))
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=60_000)


@pytest.fixture
def opened(chromium, reviewing):
    @contextmanager
    def opened(texts):
        with reviewing(texts) as review, watched_page(chromium) as page:
            page.goto(review.link)
            expect(page.locator("#text")).to_be_visible()
            yield page

    return opened


def press(page, *keys):
    """Decide the row that is shown, and give its text once the next has come."""
    text = page.inner_text("#text")
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#text")).not_to_have_text(text)
    return text


def test_every_kind_of_decision_from_the_keyboard(opened):
    """Each text has a word of a second category, so that there is a choice."""
    feed = {f"{text} k{(GOODS.index(path) + 1) % 12}w0": path for text, path in TRUTH.items()}
    with opened(feed) as page:
        last, options = page.locator("#last"), page.locator("#options b")
        best = options.first.text_content()
        expect(page.locator("#cells dt")).to_have_text(["sku"])
        expect(page.locator("#options li").first).to_contain_text(
            f"About {best.split()[0].lower()} > {best.lower()}"
        )
        expect(page.locator("#options li").first.locator(".example")).to_have_count(2)

        text = press(page, "Enter")
        expect(last).to_have_text(f"Last: {text} → {best}")
        press(page, "u")
        expect(page.locator("#text")).to_have_text(text)
        for keys in (["2"], ["ArrowDown", "Enter"]):
            second = options.nth(1).text_content()
            press(page, *keys)
            expect(last).to_contain_text(second)
        press(page, "/", *"c07", "Enter")
        expect(last).to_contain_text("Tools 3")
        press(page, "/", *"toys 2", "Enter")
        expect(last).to_contain_text("Toys 2")
        press(page, "/", *"sun", "Escape", "n")
        expect(last).to_contain_text("(nowhere)")
        press(page, "s")
        expect(last).to_contain_text("skipped")

        page.reload()
        expect(page.locator("#counts")).to_contain_text("5 by hand")


def test_the_share_filed_grows_and_the_feed_downloads(opened):
    with opened(TRUTH) as page:
        expect(page.locator("#share")).to_have_text("0%")
        decided = {press(page, "Enter") for _ in range(60)}
        expect(page.locator("#learning")).to_contain_text("It has learned every decision")
        expect(page.locator("#sample")).to_contain_text("with 95% assurance")
        with page.expect_download() as download:
            page.click("#download")
        with download.value.path().open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        assert download.value.suggested_filename == "feed-filed.csv"
        assert {row["title"] for row in rows if row["decided_by"] == "person"} == decided
        by_model = sum(row["decided_by"] == "model" for row in rows)
        expect(page.locator("#counts")).to_contain_text(f"60 by hand and {by_model} by the model")
        assert by_model > 100

        page.fill("#precision", "99")
        expect(page.locator("#share")).to_have_text("20%")
        expect(page.locator("#sample")).to_contain_text("does not show a precision of 0.99")


def test_text_stays_text_and_the_end_is_shown(opened):
    with opened([MARKUP, MARKUP]) as page:
        expect(page.locator("#text")).to_have_text(MARKUP)
        expect(page.locator("#kind")).to_contain_text("decides 2 identical rows")
        page.click("#nowhere")
        expect(page.locator("#done")).to_be_visible()
        expect(page.locator("#last")).to_contain_text(MARKUP)
        assert page.locator("img").count() == 0

        page.goto(page.url.partition("#")[0])
        expect(page.locator("#problem")).to_contain_text("Open the whole link")


@pytest.mark.parametrize("model", [tagged(0, 100, noise=0)], indirect=True)
def test_a_row_of_a_multi_label_model_takes_several_categories(opened, model):
    feed = [f"k0w1 k0w2 k0w3 k5w1 k5w2 k5w3 k9w{number}" for number in range(4)]
    with opened(feed) as page:
        picked, last = page.locator("#picked li"), page.locator("#last")
        assert {"Food 0", "Tools 1"} <= set(picked.all_text_contents())
        for place, name in enumerate(page.locator("#options b").all_text_contents()):
            if name != "Food 0" and name in picked.all_text_contents():
                page.keyboard.press(str(place + 1))
        for key in ("/", *"c07", "Enter"):
            page.keyboard.press(key)
        expect(picked).to_have_text(["Food 0", "Tools 3"])
        taught = press(page, "Enter")
        expect(last).to_contain_text("Food 0, Tools 3")
        first = sorted(picked.all_text_contents())
        sampled = press(page, "Enter")
        expect(last).to_contain_text(", ".join(first))
        with page.expect_download() as download:
            page.click("#download")
        with download.value.path().open(encoding="utf-8-sig", newline="") as file:
            filed = [(row["title"], row["category"]) for row in csv.DictReader(file)]
    assert [path for text, path in filed if text == taught] == [GOODS[0], GOODS[7]]
    assert len(filed) == 4 + len(first)
    with hierdb.open(model) as learned:
        found = learned.classify(taught, 5, min_confidence=0.9)
        assert {each.category for each in found} == {GOODS[0], GOODS[7]}
        held = rows(learned, f"FROM _hierdb.calibration_sample WHERE text = '{sampled}'")
        assert len(held) == len(first)
