"""The recipe of docs/dbt.md, in a real dbt project."""

import shutil

import duckdb

from tests.pages import examples


def test_the_recipe_files_new_and_changed_rows(dbt, shop, tmp_path):
    shutil.copy(shop.file, tmp_path)
    (tmp_path / "models").mkdir()
    (tmp_path / "dbt_project.yml").write_text("name: analytics\nprofile: analytics\n")
    (tmp_path / "profiles.yml").write_text(*examples("dbt.md", "yaml"))
    (tmp_path / "models/filed_products.sql").write_text(*examples("dbt.md", "sql"))

    def run(rows):
        (tmp_path / "models/products.sql").write_text(f"FROM (VALUES {rows}) AS _ (sku, title)")
        dbt(tmp_path, "run")
        with duckdb.connect(tmp_path / "sales.duckdb") as sales:
            found = sales.sql("SELECT category, status FROM filed_products ORDER BY sku").fetchall()
            sales.execute("UPDATE filed_products SET status = 'seen'")
        return found

    pan, boots = (shop.classify(text)[0].category for text in ("frying pan", "hiking boots"))
    assert run("(1, 'frying pan'), (2, 'frying pan'), (3, NULL)") == [
        (pan, "filed"),
        (pan, "filed"),
        (None, "no_evidence"),
    ]
    assert run("(1, 'frying pan'), (2, 'hiking boots'), (3, NULL), (4, 'frying pan')") == [
        (pan, "seen"),
        (boots, "filed"),
        (None, "seen"),
        (pan, "filed"),
    ]
