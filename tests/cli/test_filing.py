import csv
import io
import shlex
import shutil

import openpyxl
import pytest

import hierdb
from tests.contents import documents
from tests.samples import GOODS, goods

FEED = dict(goods(2, 400))


@pytest.fixture(autouse=True)
def files(calibrated, tmp_path):
    shutil.copy(calibrated.file, tmp_path / "m.duckdb")
    lines = [f"{number:03},{text}" for number, text in enumerate(FEED)]
    (tmp_path / "feed.csv").write_text("\n".join(["sku,title", *lines, "400,zzqx"]))


def test_a_run_ends_with_the_counts(cli):
    done = cli(
        "classify",
        "m.duckdb",
        "--input",
        "feed.csv",
        "--text",
        "title",
        "--precision",
        0.95,
        "--format",
        "csv",
    )
    statuses = [row["status"] for row in csv.DictReader(io.StringIO(done.stdout))]
    filed, review = statuses.count("filed"), statuses.count("review")
    assert filed and review and filed + review == 400
    assert done.stderr.splitlines() == [
        f"401 rows: {filed} filed ({filed / 401:.1%}), 0 broader (0.0%), "
        f"{review} review ({review / 401:.1%}), 1 no_evidence (0.2%)."
    ]


@pytest.mark.parametrize(
    ("flags", "count"), [((), "documents"), (("--random",), "calibration_rows")]
)
def test_the_printed_command_reads_a_filled_workbook_back(cli, calibrated, tmp_path, flags, count):
    options = "--input", "feed.csv", "--text", "title", "--rows", 20, "--output", "rows.xlsx"
    advice = cli("suggest", "m.duckdb", *options, *flags).stderr.rpartition("Then run: hierdb")[2]
    book = openpyxl.load_workbook(tmp_path / "rows.xlsx")
    for _, title, path, *_ in list(book.active)[1:16]:
        path.value = FEED.get(title.value, "(nowhere)")
    book.save(tmp_path / "rows.xlsx")

    cli(*shlex.split(advice))
    with hierdb.open(tmp_path / "m.duckdb") as model:
        assert model.info()[count] == calibrated.info()[count] + 15
        assert documents(model) - documents(calibrated) <= {*FEED.items(), ("zzqx", "(nowhere)")}


def test_a_feed_unlike_the_examples_is_named(cli, build, tmp_path):
    model = build(goods(0, 400, noise=0.05))

    def notes(noise):
        texts = "\n".join(text for text, _ in goods(5, 300, noise))
        (tmp_path / "other.csv").write_text(f"text\n{texts}")
        return cli("classify", model.file, "--input", "other.csv").stderr

    assert notes(noise=0.05) == ""
    assert "unlike the model's examples" in (unlike := notes(noise=1))
    assert f"hierdb calibrate {model.file} FILE" in unlike


def test_a_refused_precision_leaves_no_output(cli, shop, tmp_path):
    options = "--input", "feed.csv", "--text", "title", "--output", "filed.csv"
    done = cli("classify", shop.file, *options, "--precision", 0.9, status=2)
    assert "at least 29 rows" in done.stderr
    assert not (tmp_path / "filed.csv").exists()


def test_http_gives_the_rows_of_python(calibrated, serving):
    texts = [*list(FEED)[:30], "zzqx"]
    expected = calibrated.classify_many(texts, precision=0.95)
    with serving(calibrated.file) as client:
        found = client.post("/classify_many", json={"texts": texts, "precision": 0.95}).json()
        (one,) = client.get("/classify", params={"text": texts[0], "precision": 0.95}).json()
        query = {"text": "text", "precision": 0.95}
        file = client.post("/classify_file", params=query, content="\n".join(["text", *texts]))
        refused = client.get("/classify", params={"text": GOODS[0], "precision": 0.999})
    for rows in (found, list(csv.DictReader(io.StringIO(file.text)))):
        for name in ("category", "status", "best_guess"):
            assert [row[name] or None for row in rows] == expected[name].to_pylist()
    assert one["status"] == found[0]["status"]
    assert refused.status_code == 400 and "hierdb calibrate" in refused.json()["detail"]
