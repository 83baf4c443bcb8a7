import hierdb
from hierdb.cli.options import Limits, ModelFile, Output


def labels(model: ModelFile, *, out: Output, limits: Limits) -> None:
    """Show, level by level, how much the examples use their categories' names.

    FLTS is the terms of the full path, and CLTS those of the last name. A ratio below 1 means
    that they are rarer in a category's examples than its most frequent other terms.

    Example: hierdb labels shop.duckdb
    """
    out.protect(model)
    with hierdb.open(model, **vars(limits)) as opened:
        out.write(opened.labels())
