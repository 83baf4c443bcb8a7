"""The default method: retrieve a few candidates, and rerank them on many signals.

    spec.py       every signal and constant, declared once
    text/         texts to features
    index/        features to candidates, signals and confidences
    train/        examples to weights and the reranker
    executor.py   answers in memory

The SQL of `sql/blend/` is stored in the model and is the definition. The executor gives the same
answers about a hundred times as fast for one text, and a property test holds the two equal.
"""
