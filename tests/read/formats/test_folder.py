import pytest

from hierdb.errors import InputError


def test_folders_are_the_levels(examples, texts, save, tmp_path):
    save("Food/A|B/1.txt", "red\napple\n")
    save("Tools/2", "saw", "utf-16")
    save("Tools/photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    save(".git/config", "hidden")
    (tmp_path / "Tools/loop").symlink_to(tmp_path)
    assert examples(tmp_path) == [("red\napple", "Food ~ A|B"), ("saw", "Tools")]
    assert texts(tmp_path / "Food") == [
        ({"file": "A|B/1.txt", "text": "red\napple\n"}, "red\napple\n")
    ]


def test_a_file_in_another_encoding_is_named(examples, save, tmp_path):
    save("Food/1.txt", "crème", "cp1252")
    with pytest.raises(InputError, match=r"1\.txt, line 1: .*--encoding"):
        examples(tmp_path)
