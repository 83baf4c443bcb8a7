import csv
import re
import shlex
import shutil

import pytest
from lxml import html

import hierdb
from tests.pages import examples
from tests.samples import goods

MARKUP = "<img src=x onerror=alert(1)>"
EXAMPLES = [
    ("red apple fruit", "Food > Fruit"),
    ("rye bread", f"Food > {MARKUP}"),
    ("steel saw", "Tools"),
]
TEST = [
    ("apple", "Food > Fruit"),
    ("saw", "Tools"),
    ("bread </ul><script>alert(1)</script>", "Food > Fruit"),
    ("steel saw", "Garden"),
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with hierdb.build(tmp_path_factory.mktemp("report") / "m.duckdb", EXAMPLES) as model:
        yield model


@pytest.fixture(scope="module")
def report(model):
    file = model.file.with_suffix(".html")
    hierdb.write_report(file, model, model.evaluate(TEST, ["bm25", "lm"]))
    return file


def cells(row):
    return [" ".join(cell.text_content().split()) for cell in row.xpath("td")]


def test_the_report_holds_the_figures_and_every_plot(report):
    page = html.parse(report)

    # Half are exactly right; 4 of the 6 true nodes are among the 6 predicted.
    assert cells(page.xpath("//table[@class='overall']//tr")[1])[:3] == ["bm25", "50.0%", "66.7%"]
    assert page.xpath("//svg/@aria-label") == [
        "Micro-F1",
        "Macro-F1",
        "Calibration",
        "How sure the answers are",
        "Precision against share filed",
        "Precision against share answered",
        "Precision against depth",
        "By probability",
        "By tf-icf",
    ]
    micro = page.xpath("//svg")[0]
    assert micro.xpath("g/@data-series") == ["bm25", "lm"]
    assert micro.xpath("g[1]//title/text()") == [
        "bm25: 75% at level 1 (4 texts)",
        "bm25: 50% at level 2 (2 texts)",
    ]
    ticks = [float(re.split("[ H]", line)[1]) for line in micro.xpath("path/@d")]
    assert float(micro.xpath("g[1]/circle/@cy")[1]) == (ticks[0] + ticks[-1]) / 2
    assert len(page.xpath("//p[@class='caveat']")) == 2


def test_confusions_name_both_categories_and_text_stays_text(report):
    page = html.parse(report)
    row = page.xpath("//table[@class='confusions']//tr")[1]

    assert cells(row) == ["Fruit Food", f"{MARKUP} Food", TEST[2][0], "1"]
    assert not page.xpath("//script | //img")


def test_it_draws_in_chromium_from_its_one_file(report, screen):
    heard = []
    screen.on("request", lambda request: heard.append(request.url))
    screen.on("console", lambda message: heard.append(message.text))
    screen.goto(report.as_uri())

    assert heard == [report.as_uri()]
    heights = [plot.bounding_box()["height"] for plot in screen.locator("svg").all()]
    assert len(heights) == 9 and min(heights) > 150
    assert screen.locator("svg text").first.bounding_box()["height"] >= 12


def test_a_reader_finds_weak_branches_thresholds_and_terms(calibrated, screen, tmp_path):
    (found,) = results = calibrated.evaluate(goods(2, 300))
    hierdb.write_report(tmp_path / "r.html", calibrated, results)
    screen.goto((tmp_path / "r.html").as_uri())

    def shown(table, row):
        visible = screen.locator(f".{table} tbody tr").nth(row).locator("td:visible")
        return [" ".join(text.split()) for text in visible.all_inner_texts()]

    weakest, ninety = found.weakest_branches[0], found.for_precision[2]
    sizes = [str(weakest.texts), str(weakest.documents), f"{weakest.exact:.1%}"]
    assert shown("branches", 0)[1:4] == sizes
    assert shown("for-precision", 2)[:3] == [
        "90%",
        f"{ninety.min_confidence:g}",
        f"{ninety.filed:.1%}",
    ]
    terms = screen.locator("dt:visible").all_inner_texts()
    assert terms == [each.strip() for each in screen.locator(".overall th").all_text_contents()[1:]]
    # `screen` then checks that none of the tables is too wide.
    screen.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")


def test_a_model_without_examples_and_a_test_without_answers(build, tmp_path):
    model = build(taxonomy=["Food > Fruit"])
    hierdb.write_report(tmp_path / "r.html", model, model.evaluate([("zzqx", "Food")]))

    assert "No text was filed in a wrong category" in (tmp_path / "r.html").read_text()


@pytest.fixture
def files_of_the_manual(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copyfile(model.file, "shop.duckdb")
    with (tmp_path / "test.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "path"), *TEST])


def test_the_python_in_the_manual(files_of_the_manual, tmp_path):
    exec(*examples("evaluating.md", "python"), {})

    assert "Measured on 4 labelled texts" in (tmp_path / "report.html").read_text()


def test_the_command_writes_the_report_beside_a_flat_table(files_of_the_manual, cli, tmp_path):
    done = cli(*shlex.split(*examples("evaluating.md", "sh"))[1:], "--output", "out.csv")

    assert "Evaluation of shop.duckdb" in (tmp_path / "report.html").read_text()
    assert "1 of 4 rows has a category that the model lacks" in done.stderr
    row, _ = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert row["texts"] == "4" and "levels" not in row


@pytest.mark.parametrize(
    ("name", "cause"), [("model.duckdb", "must end in .html"), ("no/r.html", "does not exist")]
)
def test_a_bad_name_is_refused_before_any_work(cli, name, cause):
    assert cause in cli("evaluate", "absent", "absent.csv", "--report", name, status=2).stderr
