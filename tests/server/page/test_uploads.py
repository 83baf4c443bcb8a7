import csv

from playwright.sync_api import expect

FEED = """Supplier name,Article
Acme Ltd,fresh apple
Brown and Sons,rye loaf
Cole Inc,saw loaf
Dunn Ltd,zzqx
"""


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


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return download.value


def test_a_problem_is_in_view_and_names_the_control_that_mends_it(page):
    drop(page, "stock.csv", "sku,Product name\n=1+1,pear é\n".encode("windows-1252"))
    expect(page.locator("#file-problem")).to_contain_text("windows-1252 under Encoding")
    expect(page.locator("#file-problem")).to_be_in_viewport(ratio=1)
    page.select_option("#encoding", "windows-1252")
    expect(page.locator("#columns :checked")).to_have_value("Product name")
    download = downloaded(page)

    assert download.suggested_filename == "stock-classified.csv"
    _, row = csv.reader(download.path().read_text("utf-8-sig").splitlines())
    assert row[:4] == ["'=1+1", "pear é", "1", "Food > Pear"]


def test_the_header_can_be_named(page):
    drop(page, "stock.csv", b"Old,Stock\nsku,Article\n1,pear\n")
    expect(page.locator("#columns b")).to_have_text(["Old", "Stock"])
    page.fill("#header-row", "2")
    page.press("#header-row", "Enter")

    expect(page.locator("#columns :checked")).to_have_value("Article")


def test_a_file_shows_its_counts_by_status(page):
    counts = page.locator("#file-counts li")
    drop(page, "feed.csv", FEED.encode())
    expect(page.locator("#columns :checked")).to_have_value("Article")
    downloaded(page)
    expect(counts).to_have_text(["375%answered with the best guess", "125%not answered"])
    expect(page.locator("#file-status")).to_contain_text("however weak")

    page.fill("#min-confidence", "95")
    downloaded(page)
    expect(counts).to_contain_text(["250%filed", "125%for review", "125%no evidence"])
    expect(counts.last).to_be_in_viewport(ratio=1)
