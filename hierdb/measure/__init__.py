"""Judge a model and its data."""
