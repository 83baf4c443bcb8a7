"""The functions that write take a model as a file name, or as an open `Model`."""

from pathlib import Path

from hierdb.api.model import Model
from hierdb.api.options import File
from hierdb.store.connection import Resources


def file_of(model: File | Model) -> Path:
    return model.file if isinstance(model, Model) else Path(model)


def reopened(model: File | Model, resources: Resources) -> Model:
    """The model as a write has left it. If it was given open, that object sees the write too."""
    if isinstance(model, Model):
        model.close()  # its next call opens the file again
    return Model(file_of(model), **vars(resources))
