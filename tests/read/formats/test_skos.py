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
