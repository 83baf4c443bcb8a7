import pytest

from hierdb.demo import TEXTS


def post(client, endpoint, **body):
    return client.post(endpoint, json=body).raise_for_status().json()


@pytest.mark.parametrize(
    "options",
    [{}, {"k": 3}, {"min_confidence": 0.95}, {"under": "electronics"}, {"method": "BM25", "k": 2}],
)
def test_one_text_gets_the_answers_of_python(client, shop, options):
    expected = [each.as_row() for each in shop.classify(TEXTS[0], **options)]

    assert post(client, "/classify", text=TEXTS[0], **options) == expected
    assert client.get("/classify", params={"text": TEXTS[0], **options}).json() == expected


@pytest.mark.parametrize("text", ["", "   ", None, "ééé 苹果 \0"])
def test_a_text_without_evidence_has_no_answers(client, text):
    assert post(client, "/classify", text=text) == []


def test_a_batch_keeps_every_row_in_order(client, shop):
    rows = post(client, "/classify_many", texts=[TEXTS[0], "", None, TEXTS[1]], k=2)

    assert [(row["id"], row["rank"]) for row in rows] == [
        (0, 1),
        (0, 2),
        (1, 1),
        (2, 1),
        (3, 1),
        (3, 2),
    ]
    assert rows[2] == {"id": 1, "rank": 1, "category": None, "confidence": None, "code": None}
    assert rows[4:] == [{"id": 3} | each._asdict() for each in shop.classify(TEXTS[1], k=2)]
    assert post(client, "/classify_many", texts=[]) == []


def test_explain(client, shop):
    expected = [{"code": None} | row for row in shop.explain(TEXTS[0], k=2)]
    for row in expected:
        del row["nearest_example"]
    assert post(client, "/explain", text=TEXTS[0], k=2) == expected


def test_the_tree_comes_a_page_at_a_time(client, shop):
    expected = shop.tree("Electronics").to_pylist()
    query = {"under": "electronics", "offset": 2, "limit": 3}

    page = client.get("/tree", params=query).json()
    assert page == {"total": len(expected), "categories": expected[2:5]}
    assert client.get("/tree", params={"offset": 9999}).json()["categories"] == []


def test_a_search_puts_the_largest_first(client, shop):
    found = client.get("/tree", params={"search": "O"}).json()["categories"]

    sizes = shop.tree(search="o")["documents"].to_pylist()
    assert [row["documents"] for row in found] == sorted(sizes, reverse=True) != sizes


def test_health_says_what_is_served(client, shop):
    health, info = client.get("/health").json(), shop.info()

    assert (health["status"], health["model"]) == ("ok", "shop.duckdb")
    assert (health["categories"], health["methods"]) == (info["categories"], list(info["methods"]))


def test_the_examples_in_the_openapi_description_work(client):
    api = client.get("/openapi.json").json()
    for endpoint in ("/classify", "/classify_many", "/explain"):
        body = api["paths"][endpoint]["post"]["requestBody"]["content"]["application/json"]
        schema = api["components"]["schemas"][body["schema"]["$ref"].rpartition("/")[2]]
        assert post(client, endpoint, **schema["examples"][0])[0]["category"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"text": "pan", "top": 3}', 422, "top: Extra inputs"),
        ('{"text": "pan", "k": 0}', 422, "k: Input should be greater"),
        ('{"text": "pan", "min_confidence": NaN}', 422, "min_confidence:"),
        ('{"text": 7}', 422, "text: Input should be a valid string"),
        ("", 422, "The body is empty"),
        ("{}", 422, "text: Field required"),
        ('{"text": ', 422, "not valid JSON"),
        ('["pan"]', 422, "Send a JSON object"),
        ('{"text": "pan", "under": "Electronic"}', 400, "The nearest is 'Electronics'"),
        ('{"text": "pan", "method": "magic"}', 400, "Unknown method 'magic'"),
        ('{"text": "pan", "method": "deep"}', 400, "hierdb refit shop.duckdb --method deep"),
    ],
)
def test_a_mistake_gets_one_message(client, body, status, cause):
    reply = client.post("/classify", content=body, headers={"content-type": "application/json"})

    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_half_an_emoji_does_not_cost_the_answer(client):
    def send(endpoint, body):
        reply = client.post(endpoint, content=body, headers={"content-type": "application/json"})
        return reply.raise_for_status().json()[0]["category"]

    expected = send("/classify", '{"text": "frying pan"}')
    assert send("/classify", r'{"text": "frying pan \ud83d"}') == expected
    assert send("/classify_many", r'{"texts": ["frying pan \ud83d"]}') == expected
