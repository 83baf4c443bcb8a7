import random

import pytest

import hierdb
from tests.contents import answers, counts, documents
from tests.samples import random_examples, random_text

FOOD = [
    ("red apple", "Food > Fruit"),
    ("ripe pear", "Food > Fruit"),
    ("rye bread", "Food > Bakery"),
    ("steel saw", "Tools > Saws"),
]


def below(path, root):
    return f"{path} > ".startswith(f"{root} > ")


def nodes(paths):
    levels = [path.split(" > ") for path in paths]
    return sorted({" > ".join(names[: i + 1]) for names in levels for i in range(len(names))})


def change_at_random(rng, model, examples, kind):
    """Make one change to the model, and return the examples with the same change."""
    branch = rng.choice(nodes(path for _, path in examples))
    if kind == "add":
        new = random_examples(rng.random(), 12) + rng.sample(sorted(examples), 2)
        hierdb.add(model, new)
        return examples | set(new)
    if kind == "remove":
        unwanted = [*rng.sample(sorted(examples), len(examples) // 3), ("absent", branch)]
        hierdb.remove(model, unwanted)
        return examples - set(unwanted)
    if kind == "prune":
        hierdb.remove(model, category=branch)
        return {(text, path) for text, path in examples if not below(path, branch)}
    other = rng.choice(nodes(path for _, path in examples))
    target = other if kind == "merge" else rng.choice([f"{other} > w3 moved", "w4 top > w5"])
    hierdb.move(model, branch, target)
    return {
        (text, target + path[len(branch) :] if below(path, branch) else path)
        for text, path in examples
    }


@pytest.mark.parametrize("seed", range(2))
def test_any_changes_leave_the_counts_of_a_fresh_build_and_refit_its_answers(build, seed):
    rng = random.Random(seed)
    examples = set(random_examples(seed))
    model = build(sorted(examples))
    for kind in rng.sample(["add", "remove", "prune", "move", "merge"], 5):
        examples = change_at_random(rng, model, examples, kind)
        assert documents(model) == examples
    fresh = build(sorted(examples))
    assert counts(model) == counts(fresh)

    texts = [random_text(rng) for _ in range(30)]
    assert {row["category"] for row in answers(model, texts)} <= {None, *(p for _, p in examples)}
    hierdb.refit(model)
    assert answers(model, texts) == answers(fresh, texts)
    assert answers(model, texts, method="aggressive") == answers(fresh, texts, method="aggressive")
