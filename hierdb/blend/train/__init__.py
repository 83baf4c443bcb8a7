"""Learning the default method.

    corpus (texts to features) -> deriving (term weights, weights, pruning, branches)
        -> hard_negatives -> reranker and calibration -> storing

`fitting` runs those steps for a build, and `refreshing` follows an update.
"""
