from playwright.sync_api import expect


def test_browsing_fetches_a_page_at_a_time(page):
    page.get_by_role("button", name="Parts", exact=True).click()
    parts = page.locator("#tree ul ul .line")
    expect(parts).to_have_count(100)
    page.get_by_role("button", name="Show more (30 left)").click()
    expect(parts).to_have_count(130)


def test_a_branch_is_chosen_without_hovering(page):
    page.fill("#text", "fresh steel saw")
    expect(page.locator(".best")).to_contain_text("Tools")
    here = page.get_by_title("Classify under Food alone")
    expect(here).to_be_visible()
    here.click()

    expect(page.locator(".best .path")).to_have_text("Food")
    expect(page.locator("#text")).to_be_in_viewport()


def test_a_search_goes_by_words_and_stems(page):
    page.fill("#search", "bakery retail")

    expect(page.locator("#tree .what")).to_have_text(["Retail BakeriesBakeries"])
