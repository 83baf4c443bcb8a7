"""Learning the default method.

    corpus (texts to features) -> deriving (masses, weights, short lists, branches)
        -> rivals (weights that tell candidates apart) -> choosing (the network) -> storing

`fitting` runs those steps for a build, and `refreshing` derives and stores for an update.
"""
