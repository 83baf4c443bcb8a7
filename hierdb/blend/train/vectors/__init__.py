"""Learn the vectors of words, texts and categories.

general.py      a word model's table of general words, cached on the machine
meanings.py     that table in a model, with the model's own words and names
lessons.py      the texts to learn from
descent.py      trains the vectors of features and categories
prototypes.py   from trained texts to the rows that stand for each category
words.py        all of it for word vectors
sentences.py    the same for a semantic model's embeddings
usefulness.py   whether word vectors help
folds.py        their part in a fit
"""
