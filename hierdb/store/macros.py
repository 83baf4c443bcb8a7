"""The public macros, composed from the bodies in `sql/interface/` and a method's own macros."""

from collections.abc import Mapping
from functools import cache

import sqlglot
from sqlglot import exp

from hierdb.store import scripts

# Each body's first argument, and the defaults of the others.
SIGNATURES: dict[str, tuple[str, dict[str, object]]] = {
    "classify": ("query", {"k": 1, "min_confidence": None, "under": None}),
    "classify_table": ("source", {"k": 1, "min_confidence": None, "under": None}),
    "explain": ("query", {"k": 5, "under": None}),
}


@cache
def _template(interface: str) -> exp.Expr:
    return sqlglot.parse_one(scripts.source(f"interface/{interface}"), dialect="duckdb")


def public_macro(
    interface: str,
    name: str,
    *,
    method: str,
    parameters: Mapping[str, object],
    model_id: str,
    has_codes: bool,
) -> str:
    """The CREATE MACRO statement of `name`, whose stored `parameters` are named arguments."""
    body = _template(interface).copy()
    for placeholder in list(body.find_all(exp.Placeholder)):
        placeholder.replace(exp.Literal.string(model_id))
    for call in list(body.find_all(exp.Anonymous)):
        if call.name.startswith("method_") and isinstance(call.parent, exp.Table):
            call.set("this", call.name.replace("method", method, 1))
            call.parent.set("db", exp.to_identifier("_hierdb"))
            for parameter in parameters:
                call.append("expressions", exp.column(parameter, quoted=True))
    if not has_codes:
        body.set("expressions", [column for column in body.expressions if column.name != "code"])

    first, defaults = SIGNATURES[interface]
    arguments = [first] + [
        f"{exp.to_identifier(key, quoted=True).sql('duckdb')} := {exp.convert(value).sql('duckdb')}"
        for key, value in {**defaults, **parameters}.items()
    ]
    # sqlglot has no syntax tree for a macro's header.
    header = f'CREATE OR REPLACE MACRO main."{name}"({", ".join(arguments)}) AS TABLE'
    return f"{header}\n{body.sql('duckdb', normalize_functions=False, comments=False)}"
