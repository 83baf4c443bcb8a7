"""Repeated rows and weights count, and a text can be filed anew."""

import pytest

import hierdb
from tests.contents import counts, documents
from tests.samples import rows

pytestmark = pytest.mark.slow

JOBS = [("line cook", "Kitchen"), ("ship captain", "Sea"), ("flight attendant", "Air")]


def best(model, text):
    return model.classify(text)[0].category


def weights(model):
    query = """SELECT text, path, weight
        FROM _hierdb.documents JOIN _hierdb.categories USING (category_id)"""
    return {(text, path): weight for text, path, weight in rows(model, query)}


@pytest.mark.parametrize(("rare", "common"), [("Air", "Sea"), ("Sea", "Air")])
def test_repeats_count_as_a_weight_does(build, rare, common):
    repeated = build([*JOBS, ("Pilot", rare), *[("Pilot", common)] * 500])
    assert best(repeated, "pilot") == best(repeated, "senior pilot wanted") == common
    given = [{"text": text, "path": path, "N": ""} for text, path in [*JOBS, ("Pilot", rare)]]
    given += [{"text": "Pilot", "path": common, "N": n} for n in ("499.5", " .5")]
    weighted = build([*given, {"text": "skipped", "path": "Air", "N": "0"}], weight="n")
    assert weights(weighted) == weights(repeated)
    assert weighted.classify("pilot job", 3) == repeated.classify("pilot job", 3)


def test_adding_a_file_twice_changes_nothing(build, cli, tmp_path):
    model = build([*JOBS, ("Pilot", "Air")])
    (tmp_path / "more.csv").write_text("text,path,sold\nPilot,Air,0.1\nPilot,Air,7\nmate,Sea,2\n")
    assert "greater weight" in cli("add", model.file, "more.csv", "--weight", "sold").stderr
    before = model.file.read_bytes()
    cli("add", model.file, "more.csv", "--weight", "sold")
    hierdb.add(model, JOBS)
    assert model.file.read_bytes() == before
    assert weights(hierdb.refit(model))["Pilot", "Air"] == pytest.approx(7.1)


def test_weights_survive_being_set_aside_and_add_up_in_a_merge(build):
    model = build([*JOBS, *[("Pilot", "Air")] * 2, *[("Pilot", "Sea")] * 3])
    hierdb.add(model, taxonomy=[{"path": "Kitchen"}, {"path": "Sea"}], prune=True)
    hierdb.move(hierdb.refit(model), "Air", "Sea")
    assert weights(model)["Pilot", "Sea"] == 5


@pytest.mark.parametrize("cell", ["-1", "many", "1,5", "nan", "1e99"])
def test_a_bad_weight_is_named(build, tmp_path, cell):
    file = tmp_path / "rows.csv"
    file.write_text(f'text,path,n\na,A,1\nb,B,"{cell}"\n')
    with pytest.raises(hierdb.InputError, match=f"line 3, column 'n': '{cell}' is not a weight"):
        build(file, weight="n")
    with pytest.raises(hierdb.InputError, match="no column 'count' for --weight"):
        build(file, weight="count")


def test_add_says_when_a_text_is_filed_elsewhere_and_correct_replaces_it(build, caplog):
    model = build([*JOBS, ("Pilot", "Air"), ("PILOT", "Kitchen")])
    hierdb.add(model, [("pilot", "Sea"), ("line cook", "Kitchen")])
    assert "already filed under another category: 1, such as 'PILOT => Kitchen'" in caplog.text
    assert len(documents(model)) == 6
    hierdb.add(model, [("pilot", "Sea"), ("Pilot", "Air")], correct=True)
    assert counts(model) == counts(build([*JOBS, ("Pilot", "Air"), ("pilot", "Sea")]))
    hierdb.add(model, [("pilot", "Sea")], correct=True)
    assert model.classify("Pilot", min_confidence=0.95)[0].category == "Sea"
