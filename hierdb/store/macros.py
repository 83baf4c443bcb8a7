"""The public macros, composed from the bodies in `sql/interface/` and a method's own macros."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import sqlglot
from sqlglot import exp

from hierdb.store import scripts
from hierdb.store.connection import Connection
from hierdb.store.ownership import Taken

# What every method offers: each body's first argument, and the defaults of the others.
_ANSWERING: dict[str, object] = {"k": 1, "min_confidence": None, "under": None, "precision": None}
SIGNATURES: dict[str, tuple[str, dict[str, object]]] = {
    "classify": ("query", _ANSWERING),
    "classify_table": ("source", _ANSWERING),
    "explain": ("query", {"k": 5, "under": None}),
}


class Scoring(NamedTuple):
    """A method as the public macros call it; `methods.Method` explains the switches."""

    name: str
    parameters: Mapping[str, object]
    """The stored ones, which become named arguments."""
    is_calibrated: bool
    has_batch_scores: bool
    learns_label_sets: bool


def public_macro(
    interface: str,
    name: str,
    method: Scoring,
    *,
    model_id: str,
    has_codes: bool,
    note: str = "",
    pretty: bool = False,
) -> str:
    """The CREATE MACRO statement of `name`."""
    parameters = method.parameters
    unchanged = (exp.column(key, quoted=True).eq(value) for key, value in parameters.items())
    body = _body(
        interface,
        model_id,
        as_calibrated=exp.and_(exp.true(), *unchanged) if method.is_calibrated else exp.false(),
        backs_off=exp.not_("_hierdb.is_multi_label()") if method.learns_label_sets else exp.true(),
        shown_columns=_body("shown_columns", model_id, has_codes=exp.convert(has_codes)),
    )
    for call in list(body.find_all(exp.Anonymous)):
        if call.name.startswith("method_") and isinstance(call.parent, exp.Table):
            called = call.name if method.has_batch_scores else call.name.replace("_batch", "")
            call.set("this", called.replace("method", method.name, 1))
            call.parent.set("db", exp.to_identifier("_hierdb"))
            for parameter in parameters:
                call.append("expressions", exp.column(parameter, quoted=True))
    if not has_codes:
        body.set("expressions", [column for column in body.expressions if column.name != "code"])
    if note:
        body.append("expressions", exp.Literal.string(note).as_("note"))
    first, defaults = SIGNATURES[interface]
    return f"{_header(name, first, {**defaults, **parameters})}\n{written(body, pretty=pretty)}"


def publish_browsing(connection: Connection, model_id: str, taken: Taken) -> None:
    """Write top_terms() and the view `tree`. hierdb calls neither, so an analyst's own can stay."""
    if "top_terms" not in taken.macros:
        header = _header("top_terms", "under", {"k": 10})
        connection.execute(f"{header}\n{written(_body('top_terms', model_id))}")
    if "tree" not in taken.relations:
        view = written(_body("tree", model_id))
        connection.execute(f"CREATE OR REPLACE VIEW main.tree AS {view}")


def written(body: exp.Expr, *, pretty: bool = False) -> str:
    """It may change `body`: a copy would take as long again."""
    return body.sql(
        "duckdb", copy=False, normalize_functions=pretty and "lower", comments=False, pretty=pretty
    )


@cache
def _template(interface: str) -> exp.Expr:
    return sqlglot.parse_one(scripts.source(f"interface/{interface}"), dialect="duckdb")


def _body(interface: str, model_id: str, **parts: exp.Expr) -> exp.Expr:
    """A file of `sql/interface/`, with its $placeholders filled in."""
    body, parts = _template(interface).copy(), {"model_id": exp.convert(model_id), **parts}
    for placeholder in list(body.find_all(exp.Placeholder)):
        placeholder.replace(parts[placeholder.name].copy())
    return body


def _header(name: str, first: str, defaults: Mapping[str, object]) -> str:
    """sqlglot has no syntax tree for this part of a macro."""
    arguments = [first] + [
        f"{exp.to_identifier(key, quoted=True).sql('duckdb')} := {exp.convert(value).sql('duckdb')}"
        for key, value in defaults.items()
    ]
    return f'CREATE OR REPLACE MACRO main."{name}"({", ".join(arguments)}) AS TABLE'
