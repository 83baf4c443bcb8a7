"""An in-memory executor for `blend`, about a hundred times as quick as SQL for one text.

The SQL in the model file is the definition, and a property test holds this equal to it. Nothing
here knows how a weight comes about: it spells, looks up, sums, and applies the stored network.

    alphabet -> features -> postings (search, then sums) -> network -> answers
"""
