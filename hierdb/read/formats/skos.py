"""SKOS vocabularies in Turtle, RDF/XML or N-Triples."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any
from xml.sax import SAXException

import pyarrow as pa
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace
from rdflib.exceptions import ParserError
from rdflib.term import Node as Term

from hierdb.errors import InputError
from hierdb.read.files import InputFile
from hierdb.read.languages import ranked_languages
from hierdb.read.rows import Request, Rows

# Besides its own errors, rdflib's Turtle parser fails with the last two on a truncated file.
_PARSE_ERRORS = (SyntaxError, SAXException, ParserError, ValueError, AssertionError, IndexError)
_SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
_NOT_CONCEPTS = (SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection)


def read(file: InputFile, request: Request) -> Iterator[Rows]:
    if request.purpose != "taxonomy":
        raise InputError(f"{file.name} is XML or RDF; only a SKOS file for --taxonomy can be that.")
    graph = _parse(file)
    _add_plain_labels(graph)
    _remove_deprecated(graph)
    labelled = set(graph.subjects(SKOS.prefLabel))
    others = {s for s, kind in graph.subject_objects(RDF.type) if kind in _NOT_CONCEPTS}
    concepts = sorted(set(graph.subjects(RDF.type, SKOS.Concept)) | (labelled - others), key=str)
    if not concepts:
        raise InputError(f"{file.name} holds no SKOS concepts.")
    preference = _rank_languages(graph, request.language)
    records = [_record(graph, concept, preference, others) for concept in concepts]
    notations = Counter(record["code"] for record in records)
    for record in records:
        if not record["code"] or notations[record["code"]] > 1:
            record["code"] = record["uri"]
    yield Rows(pa.RecordBatch.from_pylist(records), [str(c) for c in concepts], "concept")


def _add_plain_labels(graph: Graph) -> None:
    for name in ("prefLabel", "altLabel", "hiddenLabel"):
        for concept, text in list(graph.subject_objects(_SKOS_XL[name] / _SKOS_XL.literalForm)):
            graph.add((concept, SKOS[name], text))
    for concept in set(graph.subjects(RDF.type, SKOS.Concept)) - set(
        graph.subjects(SKOS.prefLabel)
    ):
        for text in list(graph.objects(concept, RDFS.label)):
            graph.add((concept, SKOS.prefLabel, text))


def _remove_deprecated(graph: Graph) -> None:
    """What lay below such a concept moves up."""
    for concept, value in list(graph.subject_objects(OWL.deprecated)):
        if str(value).lower() in ("true", "1"):
            children = {
                *graph.subjects(SKOS.broader, concept),
                *graph.objects(concept, SKOS.narrower),
            }
            for child, parent in product(children, _parents(graph, concept)):
                graph.add((child, SKOS.broader, parent))
            graph.remove((concept, None, None)).remove((None, None, concept))


def _parents(graph: Graph, concept: Term) -> set[Term]:
    """A broader concept that only another vocabulary describes is none."""
    parents = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
    own = _namespace(concept)
    return {
        p for p in parents - {concept} if _namespace(p) == own or (p, SKOS.prefLabel, None) in graph
    }


def _namespace(term: Term) -> str:
    return re.sub(r"[^/#]*$", "", str(term))


def _rank_languages(graph: Graph, asked: str) -> dict[str, int]:
    counts = Counter(_language(label) for label in graph.objects(None, SKOS.prefLabel))
    return {language: rank for rank, language in enumerate(ranked_languages(counts, asked))}


def _parse(file: InputFile) -> Graph:
    text = file.text().lstrip()
    is_xml = re.match(r"<[?!]|<[\w:]+\s|<\w+>", text)
    if is_xml and str(RDF) not in text[:100_000]:
        raise InputError(
            f"{file.name} is XML, but not SKOS, which is the only XML that hierdb reads as a "
            "taxonomy. Give a table of codes and titles, or of paths, as CSV or a workbook."
        )
    if is_xml:  # the declared encoding has been dealt with
        text = re.sub(r"^<\?xml[^>]*>", "", text)
    try:
        return Graph().parse(data=text, format="xml" if is_xml else "turtle", publicID="local:/")
    except _PARSE_ERRORS as error:
        reason = " ".join(str(error).split())[:200]
        syntax = "RDF/XML" if is_xml else "Turtle"
        raise InputError(f"{file.name}: not valid {syntax} ({reason}).") from None


def _record(
    graph: Graph, concept: Term, preference: dict[str, int], not_concepts: set[Term]
) -> dict[str, Any]:
    def texts(*properties: Term) -> list[str]:
        found = [term for name in properties for term in graph.objects(concept, name)]
        found.sort(key=lambda term: (preference.get(_language(term), len(preference)), str(term)))
        return [str(term) for term in found if isinstance(term, Literal)]

    names, notations = texts(SKOS.prefLabel), texts(SKOS.notation)
    parents = _parents(graph, concept)
    # A tree allows one parent: the first, among those that the file describes if there are any.
    parent = min(
        parents - not_concepts, key=lambda p: ((p, None, None) not in graph, str(p)), default=""
    )
    return {
        "uri": str(concept),
        "parent": str(parent),
        "name": [*names, *notations, str(concept)][0],
        "code": notations[0] if notations else "",
        "description": [*texts(SKOS.definition), *texts(SKOS.scopeNote), ""][0],
        "aliases": texts(SKOS.altLabel, SKOS.hiddenLabel) + names[1:],
    }


def _language(term: Term) -> str:
    return getattr(term, "language", None) or ""
