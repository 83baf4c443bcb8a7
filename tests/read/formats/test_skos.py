import pytest
import rdflib

from hierdb.errors import InputError
from hierdb.read.layout import Layout
from hierdb.read.taxonomy import read_taxonomy

TURTLE = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:scheme a skos:ConceptScheme; skos:prefLabel "Shop"@en .
:a a skos:Concept; skos:prefLabel "Food"@en, "Ruoka"@fi; skos:notation "01"; skos:narrower :c .
:b a skos:Concept; skos:prefLabel "Tea/Café"@en-GB, "Tee"@fi; skos:altLabel "brew"@en;
    skos:broader :a, :c; skos:definition "Hot drinks"@en .
:c a skos:Concept; skos:prefLabel "Lahjat"@fi; skos:notation "02" .
"""


@pytest.mark.parametrize("syntax", ["turtle", "xml", "nt"])
def test_concepts_become_paths(taxonomy, save, syntax):
    file = save("vocabulary", rdflib.Graph().parse(data=TURTLE).serialize(format=syntax))
    tea = "Food ~ Tea/Café"
    assert taxonomy(file) == {"Food": "01", tea: "http://example.org/b", "Food ~ Lahjat": "02"}
    assert taxonomy(file, "aliases")[tea] == ["brew", "Tee"]
    assert taxonomy(file, "description")[tea] == "Hot drinks"


def test_the_language_chooses_the_names(taxonomy, save):
    assert "Ruoka ~ Tee" in taxonomy(save("a.ttl", TURTLE), language="finnish")


def test_labels_may_be_notations_or_uris(examples, save):
    known = read_taxonomy(save("a.ttl", TURTLE), Layout())
    found = examples([("a", "01"), ("b", "http://example.org/a")], known=known, closed=True)
    assert found == [("a", "Food"), ("b", "Food")]


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        (":a skos:broader :b .", "cycle.*'Food'"),
        (":a skos:broader :gone .", "missing parents.*example.org/gone"),
        (':d skos:prefLabel "cut', "not valid Turtle"),
        (":d skos:broader", "not valid Turtle"),
    ],
)
def test_faults_are_named(taxonomy, save, addition, message):
    with pytest.raises(InputError, match=message):
        taxonomy(save("a.ttl", TURTLE + addition))


def test_vocabularies_as_they_are_published(taxonomy, save):
    file = save(
        "a.ttl",
        """
        @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix : <http://example.org/> .
        :a a skos:Concept; rdfs:label "Boats"@en, "Båter"@nb;
            skos:broader <http://other.example/x> .
        :b a skos:Concept; skos:prefLabel "Old boats"@en; skos:broader :a; owl:deprecated true .
        :c a skos:Concept; skos:broader :b;
            xl:prefLabel [ xl:literalForm "Canoes"@en ], [ xl:literalForm "Kanoer"@nb ] .
        """,
    )
    assert list(taxonomy(file)) == ["Boats", "Boats ~ Canoes"]
    assert list(taxonomy(file, language="norwegian")) == ["Båter", "Båter ~ Kanoer"]
