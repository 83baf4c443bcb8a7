import csv

import pytest
from playwright.sync_api import expect

import hierdb

MARKUP = "<img src=x onerror=alert(1)>"
EXAMPLES = [
    ("fresh apple", "Food > Apple"),
    ("fresh pear", "Food > Pear"),
    ("steel saw", f"Tools > {MARKUP}"),
    *((f"part{number}", f"Parts > No. {number:03}") for number in range(130)),
]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(serving, tmp_path_factory):
    model = hierdb.build(tmp_path_factory.mktemp("page") / "m.duckdb", EXAMPLES)
    with serving(model.file) as client:
        yield str(client.base_url)


@pytest.fixture
def page(chromium, address):
    """The page, which must raise no error and fetch nothing from elsewhere."""
    faults = []
    with chromium.new_page() as page:
        page.on("pageerror", faults.append)
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: address in r.url or faults.append(r.url))
        page.goto(address)
        expect(page.locator("#model")).to_contain_text("136 categories")
        yield page
    assert not faults


def test_typing_shows_the_candidates_as_a_tree_with_their_words(page):
    page.fill("#text", "fresh apple")

    expect(page.locator(".best .path")).to_have_text("Food > Apple")
    food = page.locator("#candidates > ul > li").first
    expect(food.locator(".name")).to_have_text(["Food", "Apple", "Pear"])
    expect(food.locator(".chosen .word.for", has_text="apple")).to_be_visible()
    page.fill("#text", "zzqx")
    expect(page.locator("#answer")).to_contain_text("No answer")


def test_a_minimum_confidence_backs_the_answer_off(page):
    page.select_option("#method", "bm25")
    page.fill("#text", "fresh")
    page.fill("#min-confidence", "70")

    expect(page.locator(".best .path")).to_have_text("Food")


def test_browsing_fetches_a_page_at_a_time_and_can_narrow_the_search(page):
    page.get_by_role("button", name="Parts", exact=True).click()
    parts = page.locator("#tree ul ul .line")
    expect(parts).to_have_count(100)
    page.get_by_role("button", name="Show more (30 left)").click()
    expect(parts).to_have_count(130)

    page.fill("#text", "fresh steel saw")
    expect(page.locator(".best")).to_contain_text("Tools")
    page.locator(".line", has_text="Food").hover()
    page.get_by_title("Classify under Food alone").click()
    expect(page.locator(".best .path")).to_contain_text("Food > ")


def test_a_name_that_looks_like_markup_stays_text(page):
    page.fill("#search", "<IMG")
    page.fill("#text", "saw")

    expect(page.locator("#tree .what")).to_have_text([f"{MARKUP}Tools"])
    expect(page.locator(".chosen .name")).to_have_text(f"Tools > {MARKUP}")
    expect(page.locator(".best")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


def drop(page, name, content):
    carried = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(content)],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": carried})


def test_a_dropped_file_is_downloaded_classified(page):
    drop(page, "stock.csv", "sku,Product name\n=1+1,pear é\n".encode("windows-1252"))
    expect(page.locator("#file-problem")).to_contain_text("not UTF-8")
    page.select_option("#encoding", "windows-1252")
    expect(page.locator("#columns :checked")).to_have_value("Product name")
    with page.expect_download() as download:
        page.click("#download")

    assert download.value.suggested_filename == "stock-classified.csv"
    _, row = csv.reader(download.value.path().read_text("utf-8-sig").splitlines())
    assert row[:4] == ["'=1+1", "pear é", "1", "Food > Pear"]


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.fill("#text", "steel saw")
    expect(page.locator(".word").first).to_be_visible()

    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_api_docs_need_no_other_host(page):
    page.get_by_role("link", name="API docs").click()

    expect(page.locator(".opblock-summary-path", has_text="/classify_many")).to_be_visible()


def test_a_multi_label_model_shows_every_likely_category(chromium, serving, multi_label):
    with serving(multi_label.file) as client, chromium.new_page() as page:
        page.goto(str(client.base_url))
        page.fill("#min-confidence", "50")
        page.fill("#text", "k0w1 k0w2 k0w3 k1w1 k1w2 k1w3")
        expect(page.locator("#answer .best")).to_have_count(2)
        expect(page.locator("#candidates")).to_contain_text("its likeliest candidate")
        shares = page.locator("#candidates .share").all_text_contents()
        assert max(float(share.strip("<>%")) for share in shares) <= 100
