"""The page across reloads, failures and changes of the model."""

import shutil

from playwright.sync_api import expect


def test_text_and_settings_last_and_reach_no_log(page):
    asked = []
    page.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    page.fill("#text", "fresh pear & co")
    page.fill("#min-confidence", "30")
    page.select_option("#method", "bm25")
    page.get_by_title("Classify under Food alone").click()

    def assert_all_is_there():
        expect(page.locator(".best b")).to_have_text("Pear")
        values = [page.input_value(each) for each in ("#text", "#min-confidence", "#method")]
        assert values == ["fresh pear & co", "30", "bm25"]
        expect(page.locator("#under")).to_contain_text("Under Food")

    page.reload()
    assert_all_is_there()
    page.get_by_role("link", name="API docs").click()
    expect(page.locator(".opblock-summary-path", has_text="/classify_many")).to_be_visible()
    page.go_back()
    assert_all_is_there()
    shared = page.url
    page.go_back()
    expect(page.locator("#under")).to_be_hidden()
    page.goto("about:blank")
    page.goto(shared)
    assert_all_is_there()
    assert not [url for url in asked if "pear" in url]


def test_an_address_with_a_method_that_the_model_lacks(page, address):
    page.goto(f"{address}#text=apple&method=deep")

    expect(page.locator("#model-news")).to_contain_text("lacks the method deep")
    expect(page.locator(".best b")).to_have_text("Apple")


def test_a_failed_request_can_be_tried_again(page):
    page.route("**/branches*", lambda route: route.abort(), times=1)
    page.fill("#text", "apple")
    page.locator("#text-problem").get_by_role("button", name="Try again").click()
    expect(page.locator(".best b")).to_have_text("Apple")
    expect(page.locator("#text-problem")).to_be_hidden()

    page.route("**/tree*", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Food", exact=True).click()
    page.locator("#tree-problem").get_by_role("button", name="Try again").click()
    expect(page.locator("#tree ul ul .line")).to_have_count(2)


def test_it_goes_on_when_the_server_is_back(page):
    page.context.set_offline(True)
    page.fill("#text", "apple")
    expect(page.locator("#model-problem")).to_be_in_viewport()
    page.context.set_offline(False)

    expect(page.locator(".best b")).to_have_text("Apple")
    expect(page.locator(".problem:visible")).to_have_count(0)


def test_it_follows_a_replaced_model(screen, serving, bakery, shop, tmp_path):
    file = shutil.copy(bakery.file, tmp_path)
    with serving(file) as client:
        screen.goto(f"{client.base_url}#text=hiking boots")
        expect(screen.locator("#tree")).to_contain_text("Bakeries")
        shutil.copy(shop.file, file)

        expect(screen.locator("#model-news")).to_contain_text("loaded anew")
        expect(screen.locator("#model")).to_contain_text("400 examples")
        expect(screen.locator(".best b")).to_have_text("Boots")
        expect(screen.locator("#tree")).to_contain_text("Electronics")
