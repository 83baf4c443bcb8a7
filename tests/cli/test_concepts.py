import json
import shlex
import shutil

import hierdb

QUERY = "Galaxy Nexus spec"
PHONES = "Electronics > Phones > Smartphones"
GUITARS = "Hobbies > Music > Guitars"


def test_the_demo_learns_names_from_its_graph(cli, shop, stock, tmp_path):
    shutil.copy(shop.file, tmp_path / "demo.duckdb")

    def rows(command, *arguments):
        return json.loads(cli(command, "demo.duckdb", *arguments, "--format", "json").stdout)

    assert rows("classify", "Stratocaster")[0]["category"] != GUITARS
    (advice,) = [line for line in cli("demo").stderr.splitlines() if "hierdb enrich" in line]
    assert "are linked to categories" in cli(*shlex.split(advice)[1:]).stderr

    (best, *_) = rows("explain", "Stratocaster")
    assert (best["category"], best["entities"]) == (GUITARS, ["Stratocaster"])
    shown = [(row["kind"], row["name"]) for row in rows("entity", "galaxy nexus")]
    assert shown[0] == ("concept", "smartphone")
    assert ("category", PHONES) in shown
    with hierdb.open(tmp_path / "demo.duckdb") as model:
        assert model.classify(QUERY, method="centroid")[0].category.startswith("Hobbies > Astro")
    with stock(model) as connection:
        assert connection.execute(
            f"SELECT category FROM classify_probase('{QUERY}')"
        ).fetchone() == (PHONES,)
        assert connection.execute("SELECT category FROM classify('Stratocaster')").fetchone() == (
            GUITARS,
        )
