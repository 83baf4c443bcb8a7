import duckdb
import pytest


@pytest.mark.parametrize("options", ["PARTITION_BY path", "PER_THREAD_OUTPUT"])
def test_a_folder_of_parts_is_one_table(examples, save, tmp_path, options):
    rows = "FROM (VALUES ('wheat', '0111'), ('rice', '0112')) AS rows(text, path)"
    duckdb.connect().execute(f"COPY ({rows}) TO '{tmp_path / 'a'}' (FORMAT parquet, {options})")
    save("a/_SUCCESS", "")
    assert examples(tmp_path / "a") == [("wheat", "0111"), ("rice", "0112")]
