import pytest

from providers.language import prepared as module


@pytest.fixture
def start(tmp_path):
    """Loads a table of words.toml as a new process would. Returns it, and whether it was built."""
    words = tmp_path / "lists" / "words.toml"
    words.parent.mkdir()
    words.write_text("wave")

    def load():
        module._sources.cache_clear()
        built = []
        table = module.prepared("words", tmp_path, lambda: built.append(1) or words.read_text())
        return table, bool(built)

    return load


def test_a_table_is_built_once(start):
    assert [start(), start()] == [("wave", True), ("wave", False)]


def test_an_edited_list_is_read_again(start, tmp_path):
    start()
    (tmp_path / "lists" / "words.toml").write_text("wave, bow")
    assert start() == ("wave, bow", True)


def test_edited_code_builds_it_again(start, tmp_path):
    start()
    (tmp_path / "reader.py").write_text("")
    assert start() == ("wave", True)


@pytest.mark.parametrize("kept", [0, 20, -3])
def test_a_file_that_a_power_cut_left_short_is_replaced(start, tmp_path, kept):
    start()
    [file] = (tmp_path / "__pycache__").iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    assert [start(), start()] == [("wave", True), ("wave", False)]


def test_it_works_where_nothing_can_be_saved(start, tmp_path):
    (tmp_path / "__pycache__").write_text("in the way")
    assert [start(), start()] == [("wave", True), ("wave", True)]
