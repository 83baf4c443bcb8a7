"""File text into a large taxonomy, with a model that is one DuckDB file.

>>> model = hierdb.build("shop.duckdb", "products.csv")
>>> model.classify("wireless earbuds", k=3)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hierdb.errors import HierDBError, InputError, ModelError, UsageError

if TYPE_CHECKING:
    from hierdb.api.auditing import audit
    from hierdb.api.building import build
    from hierdb.api.calibrating import calibrate
    from hierdb.api.enriching import enrich
    from hierdb.api.exporting import export
    from hierdb.api.model import Model, open
    from hierdb.api.refitting import refit
    from hierdb.api.suggesting import suggest
    from hierdb.api.tuning import tune
    from hierdb.api.updating import add, move, remove
    from hierdb.measure.evaluation import Evaluation
    from hierdb.present.report import write_report
    from hierdb.score.engine import Prediction
    from hierdb.server.review import review

__all__ = [
    "Evaluation",
    "HierDBError",
    "InputError",
    "Model",
    "ModelError",
    "Prediction",
    "UsageError",
    "add",
    "audit",
    "build",
    "calibrate",
    "enrich",
    "export",
    "move",
    "open",
    "refit",
    "remove",
    "review",
    "suggest",
    "tune",
    "write_report",
]

# Imported on first use, so that `hierdb --help` loads neither DuckDB nor NumPy.
_HOMES = {
    "Evaluation": "measure.evaluation",
    "Model": "api.model",
    "Prediction": "score.engine",
    "add": "api.updating",
    "audit": "api.auditing",
    "build": "api.building",
    "calibrate": "api.calibrating",
    "enrich": "api.enriching",
    "export": "api.exporting",
    "move": "api.updating",
    "open": "api.model",
    "refit": "api.refitting",
    "remove": "api.updating",
    "review": "server.review",
    "suggest": "api.suggesting",
    "tune": "api.tuning",
    "write_report": "present.report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hierdb' has no attribute {name!r}")
    return getattr(import_module(f"hierdb.{_HOMES[name]}"), name)
