import math
import random

import pytest

import hierdb
from tests.methods import concept_oracle as oracle
from tests.samples import WORDS, random_examples, random_text, rows

pytestmark = pytest.mark.slow

ENTITIES = [*(f"e{number}" for number in range(15)), "e1 e2", "e2 e3", "e1 e2 e4", "w3", "w0 e5"]
CONCEPTS = [*WORDS[:22], "w0 w1", "w1 w0", "w2 w20", "label", "absent", "also absent"]


def random_graph(rng):
    return [(rng.choice(CONCEPTS), rng.choice(ENTITIES), rng.randint(1, 60)) for _ in range(90)]


def test_a_case_worked_by_hand(build):
    model = build([("phone phone camera", "Phones"), ("camera", "Cameras"), ("saw", "Tools")])
    graph = [("phone", "Nexus", 6), ("phone", "Pixel", 2), ("camera", "Nexus", 2)]
    hierdb.enrich(model, graph, parameters={"weighting": "tf", "temperature": 1, "neighbours": 0})

    nexus = model.entity("NEXUS")
    assert nexus.name == "Nexus"
    assert nexus.concepts == {"phone": 6 / 8 * 6 / 8, "camera": 2 / 2 * 2 / 8}
    # Nexus is (9, 4) / sqrt(97), Phones is (2, 1) / sqrt(5), and Cameras is (0, 1).
    phones, cameras, tools = math.exp(22 / math.sqrt(97 * 5)), math.exp(4 / math.sqrt(97)), 1
    whole = phones + cameras + tools
    expected = {"Phones": phones / whole, "Cameras": cameras / whole}
    assert nexus.categories == pytest.approx(expected, abs=1e-6)

    # Nexus is the only entity of Cameras, and "saw" is all of Tools.
    scores = {row["category"]: row["score"] for row in model.explain("nexus saw", method="probase")}
    assert (scores["Cameras"], scores["Tools"]) == pytest.approx((0.8, 0.2))


@pytest.mark.parametrize(
    ("seed", "similarities", "parameters"),
    [
        (1, None, {}),
        (2, None, {"weighting": "tf", "beta": 0.05, "neighbours": 1, "links": 2, "alpha": 0.4}),
        (3, [("absent", "w1", 0.9), ("w2", "w5", 0.3)], {"weighting": "path", "temperature": 0.5}),
    ],
)
def test_every_stage_equals_the_dense_formulas(build, seed, similarities, parameters):
    rng, examples = random.Random(seed), random_examples(seed)
    graph = random_graph(rng)
    model = build(examples)
    hierdb.enrich(model, graph, similarities=similarities, parameters=parameters)
    linked = oracle.Linked(examples, graph, similarities, **parameters)

    def stored(query):
        return {(one, other): value for one, other, value in rows(model, query)}

    def flat(nested):
        pairs = {(a, b): value for a, inner in nested.items() for b, value in inner.items()}
        assert pairs
        return pytest.approx(pairs)

    assert flat(linked.vectors) == stored(
        "SELECT path, phrase, weight FROM _hierdb.category_concepts "
        "JOIN _hierdb.categories USING (category_id) JOIN _hierdb.concepts USING (concept_id)"
    )
    assert flat(linked.typical) == stored(
        "SELECT e.phrase, k.phrase AS concept, typicality FROM _hierdb.entity_concepts "
        "JOIN _hierdb.entities e USING (entity_id) JOIN _hierdb.concepts k USING (concept_id)"
    )
    assert flat(linked.links) == stored(
        "SELECT phrase, path, weight FROM _hierdb.entity_links "
        "JOIN _hierdb.entities USING (entity_id) JOIN _hierdb.categories USING (category_id)"
    )

    texts = {" ".join([*rng.choices(ENTITIES, k=3), random_text(rng, 3)]) for _ in range(15)}
    answers = model.classify_many(sorted(texts), 25, method="probase", parameters={"tau": 0.6})
    for text in texts:
        words = oracle.word_cosines(examples, text, parameters.get("alpha", 0.7))
        expected = oracle.shares(oracle.mixed((0.6, linked.entity_cosines(text)), (0.4, words)))
        got = {r["category"]: r["confidence"] for r in answers.to_pylist() if r["text"] == text}
        assert got == pytest.approx(expected, abs=1e-6)


def test_which_phrases_match(build):
    names = ["galaxy", "Galaxy Nexus", "Nexus One", "battery", "glass", "glasses", "the", "The Who"]
    names += ["Crème brûlée", "苹果手机", "苹果", "a b c d e f g h", "b c d e f g h i j"]
    model = build([("some thing", "Things")])
    hierdb.enrich(model, [("thing", name, 1) for name in names])
    for text, expected in {
        "GALAXY-nexus spec": ["Galaxy Nexus"],
        "a galaxy, far galaxies and a Galaxy Nexus": ["galaxy", "Galaxy Nexus"],
        "galaxy nexus one": ["Galaxy Nexus", "Nexus One"],
        "batteries": ["battery"],
        "glasses": ["glasses"],
        "the creme brulee by the who": ["Crème brûlée", "The Who"],
        "新苹果手机壳": ["苹果手机"],
        "a b c d e f g h i j": ["a b c d e f g h"],
        "": [],
    }.items():
        assert model.entities(text) == expected
