from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hierdb
from hierdb.cli.console import say
from hierdb.cli.options import Assignments, Limits, ModelFile, Output, parameters


def enrich(
    model: ModelFile,
    concepts: Annotated[
        Path,
        Argument(
            metavar="CONCEPTS",
            help="Lines of concept, entity and count, between tabs; maybe gzipped. - is stdin.",
            show_default=False,
        ),
    ],
    *,
    similarities: Annotated[
        Path | None, Option(metavar="FILE", help="Lines of concept, concept and similarity.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The files' encoding, such as cp1252.")
    ] = None,
    assignments: Assignments = None,
    limits: Limits,
) -> None:
    """Link a concept graph's entities to categories, so that names no example holds count too.

    Example: hierdb enrich shop.duckdb concepts.tsv.gz
    """
    from hierdb.score.entities import graph_summary

    with hierdb.enrich(
        model,
        concepts,
        similarities=similarities,
        parameters=parameters(assignments),
        encoding=encoding,
        **vars(limits),
    ) as enriched:
        graph = graph_summary(enriched.snapshot())
    say(
        f"Enriched {model}: {graph['concepts']:,} concepts and {graph['entities']:,} entities, "
        f"of which {graph['linked']:,} are linked to categories."
    )
    if not graph["typical"]:
        say("No entity has a concept that is typical enough. Try a lower --set beta=0.001.")
    elif not graph["linked"]:
        say("The examples mention none of the entities' concepts. Try --set weighting=path.")


def entity(
    model: ModelFile,
    name: Annotated[str, Argument(metavar="NAME", help="The entity.", show_default=False)],
    *,
    out: Output,
) -> None:
    """Show an entity's typical concepts, and the categories that it is linked to.

    Example: hierdb entity shop.duckdb "Galaxy Nexus"
    """
    out.protect(model)
    with hierdb.open(model) as opened:
        found = opened.entity(name)
    if not found.concepts:
        say(f"{found.name} is in the graph, but none of its concepts is typical enough (beta).")
    elif not found.categories:
        say(f"{found.name} is linked to no category: none has its concepts, or similar ones.")
    out.write(
        [
            {"entity": found.name, "kind": kind, "name": key, "weight": weight}
            for kind, weights in (("concept", found.concepts), ("category", found.categories))
            for key, weight in weights.items()
        ]
    )
