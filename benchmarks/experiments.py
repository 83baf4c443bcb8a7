"""The settings that each paper compares: for each table, its rows."""

Setting = tuple[str, str, dict]
"""A row's name, its method, and the parameters that differ from the defaults."""

_TNBC = {"search": "bm25", "candidates": 5, "features": 0}
_PLAIN = {"candidates": 5, "gamma": 0}

OH_MYAENG: dict[str, list[Setting]] = {
    "Methods": [
        ("`bm25` (BSR)", "bm25", {}),
        ("TNBC_A", "deep", _TNBC | {"back_off": 0}),
        ("TNBC_AB", "deep", _TNBC),
        ("`lm`, K = 5 (LM_F)", "lm", {"candidates": 5}),
        ("`passive`", "passive", {}),
        ("`aggressive` without updates", "aggressive", {"updates": False}),
        ("`aggressive`", "aggressive", {}),
    ],
    "The top level's weight, K = 5 and no labels": [
        (weighting, "passive", _PLAIN | {"weighting": weighting})
        for weighting in ("fixed", "content", "relevance")
    ],
    "Candidates": [
        (f"`{method}`, K = {k}", method, {"candidates": k})
        for method in ("passive", "aggressive")
        for k in (5, 10, 25, 50)
    ],
    "Label weight": [
        (f"`{method}`, gamma = {gamma}", method, {"gamma": gamma})
        for method in ("passive", "aggressive")
        for gamma in (0, 0.1, 0.4, 0.8)
    ],
}

XUE: dict[str, list[Setting]] = {
    "Methods": [(f"`{method}`", method, {}) for method in ("cosine", "top-down", "deep")],
    "One choice of `deep` changed at a time": [
        ("search by document", "deep", {"search": "documents"}),
        ("5 candidates", "deep", {"candidates": 5}),
        ("20 candidates", "deep", {"candidates": 20}),
        ("flat training text", "deep", {"training": "flat"}),
        ("pruned top-down", "deep", {"training": "top-down"}),
        ("all features", "deep", {"features": 0}),
        ("naive Bayes on terms", "deep", {"grams": "terms"}),
        ("SVM on terms", "deep", {"classifier": "svm", "grams": "terms"}),
        ("SVM on trigrams", "deep", {"classifier": "svm"}),
    ],
}

JUN: dict[str, list[Setting]] = {
    "The weight of entities": [
        ("`centroid` (tau = 0)", "centroid", {}),
        *((f"`probase`, tau = {tau}", "probase", {"tau": tau}) for tau in (0.2, 0.5, 0.8, 1)),
    ],
    "A category's concepts, with entities alone (tau = 1)": [
        (weighting, "probase", {"tau": 1, "weighting": weighting})
        for weighting in ("tfidf", "tf", "path")
    ],
}
