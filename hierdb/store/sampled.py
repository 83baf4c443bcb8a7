"""A model built on Spark may count more documents than it holds."""

from collections.abc import Mapping
from pathlib import Path

from hierdb.errors import ModelError


def refuse_sample(settings: Mapping[str, str], file: Path) -> None:
    """Counting again from a sample would lose the rest, and a repeat would pass as new."""
    if kept := settings.get("sample"):
        raise ModelError(
            f"{file} was counted on Spark and holds only {int(kept):,} of its documents, so its "
            "counts cannot be changed or made again from it. Build it again with "
            "hierdb.spark.build(..., replace=True)."
        )
