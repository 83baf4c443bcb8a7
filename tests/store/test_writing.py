import logging
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest

import hierdb
from hierdb.store import settings
from hierdb.store.connection import Resources
from hierdb.store.writing import updated_model
from tests.contents import documents
from tests.samples import rows

BREAD = [("rye bread", "Food > Bakery")]
WRITES = {
    "add": lambda file: hierdb.add(file, BREAD),
    "remove": lambda file: hierdb.remove(file, category="Tools"),
    "refit": hierdb.refit,
    "replace": lambda file: hierdb.build(file, BREAD, replace=True),
}


def analyst(file, statements, *, then="connection.close()", read_only=False):
    """Run SQL on the file in a process of its own, as another DuckDB client would."""
    program = (
        f"import duckdb, os, sys; connection = duckdb.connect(sys.argv[1], read_only={read_only}); "
        f"print(connection.execute(sys.argv[2]).fetchall(), flush=True); {then}"
    )
    command = [sys.executable, "-c", program, file, statements]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_what_an_analyst_added_survives_every_write(file):
    analyst(
        file,
        """CREATE SEQUENCE ids; CREATE SCHEMA mine; CREATE MACRO twice(x) AS 2 * x;
        CREATE TABLE mine.notes (id INTEGER PRIMARY KEY DEFAULT nextval('ids'), text VARCHAR);
        INSERT INTO mine.notes (text) VALUES ('apple');
        CREATE TABLE documents AS SELECT 7 AS n;
        CREATE VIEW filed AS FROM classify_table('mine.notes')""",
    )
    for name, write in WRITES.items():
        with write(file) as model:
            query = "SELECT twice(n), text, rank FROM documents, mine.notes, filed"
            assert rows(model, query) == [(14, "apple", 1)], name


@pytest.mark.parametrize("write", ["add", "replace"])
def test_an_analysts_interrupted_write_is_recovered(file, write):
    analyst(file, "CREATE TABLE mine AS SELECT 7 AS n", then="os._exit(0)")
    assert file.with_suffix(".duckdb.wal").exists()
    with WRITES[write](file) as model:
        assert rows(model, "FROM mine") == [(7,)]
        assert BREAD[0] in documents(model)
    assert list(file.parent.iterdir()) == [file]


def test_the_log_of_a_deleted_model_does_not_spoil_a_new_one(file):
    analyst(file, "CREATE TABLE mine AS SELECT 7 AS n", then="os._exit(0)")
    file.unlink()
    with hierdb.build(file, BREAD) as model:
        assert documents(model) == set(BREAD)


def test_readers_go_on_during_a_write_and_a_second_writer_waits(file, caplog, monkeypatch):
    waiting = threading.Event()
    filters = [lambda record: "Waiting" in record.msg and waiting.set()]
    monkeypatch.setattr(caplog.handler, "filters", filters)  # all tests share the handler
    caplog.set_level(logging.WARNING)
    with hierdb.open(file) as reader, ThreadPoolExecutor() as pool:
        with updated_model(file, Resources()) as connection:
            connection.execute("CREATE TABLE first AS SELECT 1")
            assert "Food > Fruit" in analyst(file, "FROM classify('apple')", read_only=True)
            second = pool.submit(hierdb.add, file, BREAD)
            assert waiting.wait(60) and not second.done()
        with second.result() as model:
            assert rows(model, "FROM first") == [(1,)]
            assert BREAD[0] in documents(model)
        assert reader.classify("apple") and len(documents(reader)) == 2


def test_an_analyst_cannot_write_unseen_during_a_write(file):
    with updated_model(file, Resources()), pytest.raises(subprocess.CalledProcessError) as refusal:
        analyst(file, "CREATE TABLE mine (n INTEGER)")
    assert "lock" in refusal.value.stderr


def test_a_bad_last_row_changes_nothing(file, tmp_path):
    examples, before = tmp_path / "new.csv", file.read_bytes()
    examples.write_text("text,path\n" + "bread,Food\n" * 200_000 + "a,b,c,d\n")
    with pytest.raises(hierdb.InputError, match=r"200,?002"):
        hierdb.add(file, examples)
    assert file.read_bytes() == before
    assert sorted(tmp_path.iterdir()) == [file, examples]


def set_version(file, version):
    with duckdb.connect(file) as connection:
        settings.write_settings(connection, format_version=version)


def foreign(file):
    file.unlink()
    with duckdb.connect(file) as connection:
        connection.execute("CREATE TABLE sales (n INTEGER)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.write_text("text,path\napple,Food\n"), "not a hierdb model"),
        (lambda file: file.write_bytes(b""), "not a hierdb model"),
        (lambda file: file.write_bytes(file.read_bytes()[:100_000]), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-300_000]), "damaged"),
        (foreign, "not a hierdb model"),
        (lambda file: set_version(file, 99), "format version 99"),
    ],
    ids=["csv", "empty", "stump", "cut", "foreign", "newer"],
)
def test_what_is_not_a_usable_model_is_named_and_left_alone(file, tiny, spoil, message):
    spoil(file)
    before = file.read_bytes()
    for action in (hierdb.open, *WRITES.values(), lambda out: hierdb.export(tiny, out)):
        with pytest.raises(hierdb.ModelError, match=message):
            action(file)
    assert file.read_bytes() == before
    assert list(file.parent.iterdir()) == [file]


def test_a_build_keeps_a_model_unless_told_to_replace_it(file):
    with pytest.raises(hierdb.ModelError, match="--replace"):
        hierdb.build(file, BREAD)


def test_a_write_keeps_links_and_permissions(file, tmp_path):
    link = tmp_path / "link.duckdb"
    link.symlink_to(file)
    file.chmod(0o640)
    with updated_model(link, Resources()) as connection:
        connection.execute("CREATE TABLE mine (n INTEGER)")
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o640
