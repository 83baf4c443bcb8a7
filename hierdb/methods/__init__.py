"""The methods: each file ties one method's parameters, SQL and learning together."""

from collections.abc import Sequence

from hierdb.errors import UsageError
from hierdb.methods import (
    aggressive,
    blend,
    bm25,
    centroid,
    cosine,
    deep,
    lm,
    passive,
    probase,
    top_down,
)
from hierdb.methods.method import Method
from hierdb.parameters import Values

METHODS = {
    method.name: method
    for method in (
        bm25.METHOD,
        lm.METHOD,
        passive.METHOD,
        aggressive.METHOD,
        cosine.METHOD,
        deep.METHOD,
        top_down.METHOD,
        centroid.METHOD,
        probase.METHOD,
        blend.METHOD,  # last, because it learns from the others' tables
    )
}
DEFAULT = "blend"


def find(name: str | None) -> Method:
    try:
        return METHODS[(name or DEFAULT).lower()]
    except KeyError:
        raise UsageError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.") from None


def find_all(names: str | Sequence[str] | None) -> list[Method]:
    names = [names] if isinstance(names, str) else names or []
    return list({method.name: method for method in map(find, names)}.values())


def assign(given: Values, methods: Sequence[Method]) -> dict[str, dict[str, object]]:
    """Share values out: `mu` goes to each of the methods that has it, and `lm.mu` to lm alone."""
    assigned: dict[str, dict[str, object]] = {method.name: {} for method in methods}
    # Qualified names go last, so that they win.
    for key, value in sorted(given.items(), key=lambda item: "." in item[0]):
        owner, _, name = key.lower().rpartition(".")
        takers = [
            (method, parameter)
            for method in methods
            for parameter in method.parameters
            if parameter.name == name and owner in ("", method.name)
        ]
        if not takers:
            offered = "; ".join(
                f"{method.name} has {', '.join(p.name for p in method.parameters)}"
                for method in methods
            )
            raise UsageError(f"Unknown parameter {key!r}: {offered}.")
        for method, parameter in takers:
            assigned[method.name][name] = parameter.parse(value)
    return assigned
