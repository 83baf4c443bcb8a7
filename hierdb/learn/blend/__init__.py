"""Learning the default method.

    tables (counts to weights, in SQL) -> rivals (weights that tell candidates apart)
        -> network (the choice, on held-out folds)

`fitting` runs those steps for a build, and `refreshing` the first alone for an update.
"""
