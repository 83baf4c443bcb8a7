"""A write or an export lets nobody at the data who could not read it before."""

import os
import struct
import tempfile
from pathlib import Path

import pytest

import hierdb
from hierdb.store.connection import Resources, connect
from hierdb.store.writing import updated_model
from tests.store.test_writing import WRITES

pytestmark = pytest.mark.slow

ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
GUEST, STAFF = 4321, 8765
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


def acl(*, users, group=0, others=0):
    """What setfacl would store for a file that its owner can read and write."""
    named = [(2, rights, user) for user, rights in sorted(users.items())]
    entries = [(1, 6, -1), *named, (4, group, -1), (16, 6, -1), (32, others, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def access(file):
    """The mode, and the ACL if there is one."""
    return file.stat().st_mode & 0o777, os.getxattr(file, ACL) if ACL in os.listxattr(
        file
    ) else None


def export(file):
    return hierdb.export(file, file.with_name("app.duckdb")).file


def rewrite(file):
    with updated_model(file, Resources()):
        return file


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def no_chown(monkeypatch):
    """From then on, as for a user who neither owns the model nor is in its group."""

    def refuse(*_):
        raise PermissionError

    return lambda: monkeypatch.setattr(os, "chown", refuse)


@pytest.mark.parametrize(
    ("model", "umask", "expected"),
    [(0o600, 0o022, 0o600), (0o640, 0, 0o640), (0o644, 0o077, 0o600), (0o444, 0o022, 0o644)],
)
def test_a_new_export_is_no_more_open_than_its_model_or_the_umask(file, model, umask, expected):
    file.chmod(model)
    os.umask(umask)
    assert access(export(file)) == (expected, None)


def test_an_earlier_export_is_narrowed_and_never_widened(file, caplog):
    app = export(file)
    assert access(app) == (0o644, None)
    file.chmod(0o600)
    assert access(export(file)) == (0o600, None)
    assert "permissions" in caplog.text
    file.chmod(0o644)
    assert access(export(file)) == (0o600, None)


@as_root
def test_an_earlier_export_keeps_its_readers_only_if_they_can_read_the_model(file):
    app = export(file)
    os.chown(app, GUEST, STAFF)
    app.chmod(0o640)
    assert access(export(file)) == (0o640, None)
    assert (app.stat().st_uid, app.stat().st_gid) == (GUEST, STAFF)
    file.chmod(0o640)
    assert access(export(file)) == (0o600, None)
    assert app.stat().st_uid == file.stat().st_uid


@pytest.mark.parametrize("write", [export, rewrite])
def test_a_folders_default_acl_does_not_reach_the_data(file, write):
    file.chmod(0o640)
    os.setxattr(file.parent, DEFAULT_ACL, acl(users={GUEST: 6}, group=4, others=4))
    assert access(write(file)) == (0o640, None)


def test_every_write_keeps_the_acl(file):
    os.setxattr(file, ACL, acl(users={GUEST: 4}))
    for name, write in WRITES.items():
        assert access(write(file).file) == (0o660, acl(users={GUEST: 4})), name


def test_an_export_keeps_out_whom_the_acl_keeps_out(file):
    os.umask(0o002)
    os.setxattr(file, ACL, acl(users={GUEST: 0}, group=4, others=4))
    assert access(export(file)) == access(file)


@as_root
@pytest.mark.parametrize("write", [export, rewrite])
@pytest.mark.parametrize(("mode", "expected"), [(0o640, 0o600), (0o604, 0o600), (0o664, 0o644)])
def test_another_group_does_not_inherit_the_rights(file, no_chown, write, mode, expected):
    os.chown(file, -1, STAFF)
    file.chmod(mode)
    no_chown()
    assert access(write(file)) == (expected, None)


@as_root
def test_a_write_by_a_guest_of_the_acl_does_not_lock_the_owner_out(file, no_chown):
    os.chown(file, GUEST, STAFF)
    os.setxattr(file, ACL, acl(users={0: 6}, group=4))
    no_chown()
    assert access(rewrite(file)) == (0o660, acl(users={0: 6, GUEST: 6}, group=0))


def test_a_draft_and_its_spill_are_in_a_private_folder(file):
    os.setxattr(file.parent, DEFAULT_ACL, acl(users={GUEST: 6}, group=4, others=4))
    with updated_model(file, Resources()) as connection:
        paths = connection.execute(
            "SELECT path, current_setting('temp_directory') FROM duckdb_databases() "
            "WHERE database_name = 'model'"
        ).fetchone()
        assert [access(Path(path).parent)[0] & 0o077 for path in paths] == [0, 0]


def test_a_reader_spills_into_a_private_folder_that_ends_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with connect(Resources(threads=1, memory="20MB")) as connection:
        connection.execute("CREATE TEMP TABLE big AS SELECT hash(range) FROM range(5_000_000)")
        (folder,) = tmp_path.iterdir()
        assert access(folder) == (0o700, None) and list(folder.glob("*/*"))
    del connection
    assert not folder.exists()
