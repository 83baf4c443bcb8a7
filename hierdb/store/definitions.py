"""The SQL behind a method, for people to read.

DuckDB keeps neither a macro's comments nor its layout. So the model says which macros a method
calls, and the files of `sql/` give their text. A macro that no file holds is shown as stored.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import sqlglot

from hierdb.store import macros, scripts
from hierdb.store.reading import Snapshot
from hierdb.store.settings import is_older_format

_NAME = re.compile(r'_hierdb\."?(\w+)')
_MACRO = re.compile(
    r"(?P<head>^(?:--.*\n)*"
    r"CREATE (?:OR REPLACE )?MACRO (?:IF NOT EXISTS )?_hierdb\.(?P<name>\w+)\([^)]*\)\s+AS"
    r"(?: TABLE\b)?)(?P<body>(?s:.*?));$",
    re.MULTILINE,
)


def method_sql(snapshot: Snapshot, method: macros.Scoring) -> str:
    """The method's public macros, each after the macros that it calls."""
    with snapshot.cursor() as cursor:
        stored = {name: rest for name, *rest in scripts.run(cursor, "store/macros").fetchall()}
    is_older = is_older_format(snapshot.settings)
    sources, shown = {} if is_older else _sources(), set()

    def called_by(definition: str) -> Iterator[str]:
        for name in _NAME.findall(definition):
            if name in stored and name not in shown:
                shown.add(name)
                kind, parameters, body = stored[name]
                yield from called_by(body)
                if name in sources:
                    yield _formatted(sources[name], body)
                else:
                    yield _as_stored(f"_hierdb.{name}", kind, parameters, body)

    statements = []
    for interface in macros.SIGNATURES:
        name = f"{interface}_{method.name}"
        if is_older:
            public = _as_stored(f"main.{name}", *stored[f"main.{name}"])
            statements += [*called_by(public), public]
            continue
        public = macros.public_macro(
            interface,
            name,
            method,
            model_id=snapshot.settings["model_id"],
            has_codes=snapshot.has_codes,
            pretty=True,
        )
        statements += [*called_by(public), public]
    return "\n".join(f"{statement};\n" for statement in statements)


def _as_stored(name: str, kind: str, parameters: list[str], body: str) -> str:
    head = f"CREATE OR REPLACE MACRO {name}({', '.join(parameters)})"
    return f"{head} AS{' TABLE' * (kind == 'table_macro')}\n{body}"


def _sources() -> dict[str, list[re.Match[str]]]:
    found = defaultdict(list)
    for file in sorted((scripts.ROOT / "sql").rglob("*.sql")):
        for macro in _MACRO.finditer(file.read_text(encoding="utf-8")):
            found[macro["name"]].append(macro)
    return found


def _formatted(variants: list[re.Match[str]], stored: str) -> str:
    """`enrich` replaces a macro by one that reads other tables, which tells the two apart."""
    names = set(_NAME.findall(stored))
    macro = min(variants, key=lambda variant: len(names ^ set(_NAME.findall(variant["body"]))))
    body = sqlglot.parse_one(macro["body"], dialect="duckdb")
    return f"{macro['head']}\n{macros.written(body, pretty=True)}"
