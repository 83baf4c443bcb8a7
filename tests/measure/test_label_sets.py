import numpy as np
import pytest
from sklearn.metrics import ndcg_score, precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from tests.samples import GOODS, label_sets, tagged

ROWS = [*tagged(1, 150, noise=0.5), ("zzqx", GOODS[0]), ("k1w1", GOODS[1]), ("k1w1", "Garden")]
SETS, CLASSES = label_sets(ROWS), [*GOODS, "Garden"]
TRUTH = MultiLabelBinarizer(classes=CLASSES).fit_transform(SETS.values())


@pytest.fixture(scope="module")
def evaluated(multi_label):
    """The evaluation, and arrays of texts by classes with the ranks and the confidences."""
    ranks, confidences = np.full(TRUTH.shape, 99), np.zeros(TRUTH.shape)
    for row, text in enumerate(SETS):
        for each in multi_label.classify(text, 99):
            place = row, CLASSES.index(each.category)
            ranks[place], confidences[place] = each.rank, each.confidence
    return multi_label.evaluate(ROWS)[0], ranks, confidences


def by_text(given, average="samples"):
    return precision_recall_fscore_support(TRUTH, given, average=average, zero_division=0)[:3]


def test_the_best_k_against_scikit_learn(evaluated):
    result, ranks, _ = evaluated
    for each in result.at_k:
        assert (each.precision, each.recall, each.f1) == pytest.approx(by_text(ranks <= each.k))
        # scikit-learn ranks every class, so wrong ones stand where there was no answer.
        scores = np.pad(-ranks, ((0, 0), (0, 5)), constant_values=-50)
        expected = ndcg_score(np.pad(TRUTH, ((0, 0), (0, 5))), scores, k=each.k)
        assert each.ndcg == pytest.approx(expected)


def test_thresholds_against_scikit_learn(evaluated):
    result, _, confidences = evaluated
    assert len(result.label_sets) == 6
    for each in result.label_sets:
        given = confidences >= each.min_confidence
        assert (each.recall, each.f1) == pytest.approx(by_text(given)[1:])
        assert each.precision == pytest.approx(by_text(given, "micro")[0])
        assert each.answers == pytest.approx(given.sum(axis=1).mean())


def test_a_text_counts_once(evaluated):
    result, ranks, confidences = evaluated
    assert (result.texts, result.labels, result.unknown_categories) == (152, len(ROWS), 1)
    assert result.exact == result.at_k[0].precision == pytest.approx(TRUTH[ranks == 1].sum() / 152)
    assert sum(each.texts * each.confidence for each in result.calibration) == pytest.approx(
        confidences.max(axis=1).sum()
    )
    assert not any(each.broader for each in result.thresholds)


def test_a_miss_is_judged_against_the_nearest_category(multi_label):
    (result,) = multi_label.evaluate([("k1w1 k1w2", GOODS[11]), ("k1w1 k1w2", GOODS[2])])
    assert [level.right for level in result.levels] == [1, 0]
    assert [(each.category, each.mistaken_for) for each in result.confusions] == [
        tuple(GOODS[2:0:-1])
    ]


def test_such_rows_go_by_text_on_any_model(build):
    (result,) = build(taxonomy=GOODS).evaluate(ROWS)
    assert (result.by_text, result.texts, result.label_sets) == (True, 152, [])
