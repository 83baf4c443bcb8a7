"""What the page says about a text."""

from playwright.sync_api import expect

from tests.server.page.bakery import MARKUP

FIGURES = """node => [
    node.querySelector('b').textContent,
    node.querySelector('.share').textContent,
    [...node.parentElement.querySelectorAll(':scope > ul .share')].map(each => each.textContent)
]"""


def rows(page):
    """Each row's name and figure, and the figures below it."""
    expect(page.locator(".word").first).to_be_visible()
    return [node.evaluate(FIGURES) for node in page.locator(".node").all()]


def number(figure):
    return float(figure.strip("<>%"))


def test_typing_shows_the_candidates_as_a_tree_with_their_words(page):
    page.fill("#text", "fresh apple")

    expect(page.locator(".best.sure b")).to_have_text("Apple")
    food = page.locator("#candidates > ul > li").first
    expect(food.locator(".node b")).to_have_text(["Food", "Apple", "Pear"])
    expect(food.locator(".chosen .word.for", has_text="apple")).to_be_visible()


def test_the_answer_leads_with_its_own_name(page):
    page.fill("#text", "dentist")

    expect(page.locator(".best > :first-child")).to_have_text("Dentists")
    assert page.locator(".best").bounding_box()["height"] < 130


def test_a_broader_answer_says_so_and_moves_no_figure(demo, shop):
    text = "kitchen towels and pans"
    (answer,) = shop.classify(text, min_confidence=0.9)
    demo.fill("#text", text)
    before = rows(demo)
    demo.fill("#min-confidence", "90")

    card = demo.locator(".best.broader")
    name, guess = (path.split(" > ")[-1] for path in (answer.category, answer.best_guess))
    expect(card.locator("b")).to_have_text(name)
    expect(card).to_contain_text(f"the best guess, {guess}, at {answer.guess_confidence:.0%}")
    expect(card).to_contain_text("under the minimum of 90%")
    expect(card.locator(".share")).to_have_text(f"Broader {answer.confidence:.0%}")
    expect(demo.locator(".chosen .share")).to_have_text(f"{answer.confidence:.0%}")
    assert rows(demo) == before


def test_a_branch_is_never_less_likely_than_what_lies_in_it(demo):
    demo.fill("#text", "kitchen knife")
    found = rows(demo)

    assert {"Kitchen", "Kitchen itself", "Knives"} <= {name for name, _, _ in found}
    assert all(number(own) >= number(each) for _, own, below in found for each in below)


def test_a_weak_guess_looks_unlike_a_sure_one(demo):
    def look(text, verdict):
        demo.fill("#text", text)
        expect(demo.locator(".verdict")).to_have_text(verdict)
        return demo.locator(".best").evaluate("card => getComputedStyle(card).backgroundColor")

    assert look("waterproof hiking boots", "Likely") != look("large blue thing", "Weak guess")
    expect(demo.locator(".best")).to_contain_text("More likely wrong than right")


def test_another_method_is_explained_and_claims_no_chance(page):
    expect(page.locator("#method-summary")).to_contain_text("The most accurate")
    page.select_option("#method", "bm25")
    page.fill("#text", "loaf")

    expect(page.locator("#method-summary")).to_contain_text("keyword search")
    expect(page.locator(".best:not(.sure)")).to_contain_text("not the chance of being right")


def test_an_answer_never_stands_under_another_text(page):
    page.fill("#text", "fresh apple")
    expect(page.locator(".word").first).to_be_visible()
    page.route("**/classify_many*", lambda route: None)  # it never answers
    page.fill("#text", "steel saw")

    assert page.locator(".best, .node").count() == 0


def test_each_lack_of_an_answer_gets_its_own_cause(page, address):
    answer = page.locator("#answer")
    page.fill("#text", "zzqx")
    expect(answer).to_have_text("No answer. Nothing in this text points to a category.")
    page.fill("#text", "shipping fee")
    expect(answer).to_contain_text("belong nowhere")
    page.goto(f"{address}#text=saw+loaf&min=95")
    expect(answer).to_contain_text("is under the minimum of 95%, and so is every branch")

    page.goto(f"{address}#text=dentist&under=Bakeries")
    expect(answer).to_contain_text("Nothing under Bakeries fits this text.")
    expect(answer).to_contain_text("the best guess is Dentists")
    page.get_by_role("button", name="Search everywhere").click()
    expect(page.locator(".best b")).to_have_text("Dentists")


def test_a_name_that_looks_like_markup_stays_text(page):
    page.fill("#search", "<IMG")
    page.fill("#text", "saw")

    expect(page.locator("#tree .what")).to_have_text([f"{MARKUP}Tools"])
    expect(page.locator(".chosen b")).to_have_text(MARKUP)
    expect(page.locator(".best b")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0


def test_a_multi_label_model_shows_every_likely_category(screen, several_address):
    screen.goto(f"{several_address}#min=50&text=k0w1 k0w2 k0w3 k1w1 k1w2 k1w3")

    expect(screen.locator("#answer .best")).to_have_count(2)
    expect(screen.locator("#candidates")).to_contain_text("several can be right")
    assert screen.locator(".node:not(.candidate) .share").count() == 0
