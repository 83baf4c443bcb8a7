import pytest

from hierdb.errors import InputError

DUMP = """<?xml version="1.0" encoding="UTF-8"?>
<RDF xmlns:r="http://www.w3.org/TR/RDF/" xmlns:d="http://purl.org/dc/elements/1.0/"
     xmlns="http://dmoz.org/rdf/">
  <Topic r:id="Top"><catid>1</catid></Topic>
  <Topic r:id="Top/World/Dansk"><catid>2</catid></Topic>
  <Topic r:id="Top/Arts/Art_History">
    <catid>042</catid><d:Description>&lt;b&gt;Old&lt;/b&gt; art</d:Description>
  </Topic>
  <ExternalPage about="http://example.org/a">
    <d:Title>Caves</d:Title><d:Description>Early\x08paintings</d:Description>
  </ExternalPage>
  <ExternalPage about="http://example.org/b">
    <d:Title>Æbler</d:Title><topic>Top/World/Dansk</topic>
  </ExternalPage>
</RDF>
"""


def test_pages_are_examples(examples, save):
    file = save("content.rdf.u8", DUMP)
    assert examples(file) == [
        ("Caves Early paintings", "Arts ~ Art History"),
        ("Æbler", "World ~ Dansk"),
    ]
    assert examples(file, text=("url",))[0][0] == "http://example.org/a"


def test_topics_are_a_taxonomy(taxonomy, save):
    file = save("structure.rdf.u8", DUMP)
    assert taxonomy(file) == {"World ~ Dansk": "2", "Arts ~ Art History": "042"}
    assert taxonomy(file, "description", odp_filter=True) == {"Arts ~ Art History": "Old art"}


def test_a_cut_dump_is_refused(examples, save):
    with pytest.raises(InputError, match=r"not valid XML.*line"):
        examples(save("content.rdf.u8", DUMP[:-40]))
