import json
from collections import Counter

import pytest

from providers.language.normalize import fold
from providers.semantic.phrases import phrases
from services.evaluation.rows import read_rows, shipped_files
from services.model import SetupError
from services.profiles import load_catalog

CATALOG = load_catalog()
LINES = [
    '{"text": "小明挥了挥手，然后高高兴兴地回家了。", "named": ["wave"], "label": "happy"}',
    '{"text": "She did not dance.", "forbidden": ["dance"]}',
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        file = tmp_path / "rows.jsonl"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(file, CATALOG)

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(read, encoding, newline):
    assert read(newline.join([*LINES, ""]).encode(encoding)) == read("\n".join(LINES))


def test_rows_alternate_between_the_halves_whatever_blank_lines_part_them(read):
    rows = read("\n\n".join([*LINES, *LINES, '{"text": "a", "split": "report"}']))
    assert [row.split for row in rows] == ["tune", "report", "tune", "report", "report"]


def test_the_language_is_taken_from_the_text_unless_the_row_gives_it(read):
    rows = read("\n".join([*LINES, '{"text": "Hola", "lang": "es"}']))
    assert [row.language for row in rows] == ["zh", "en", "es"]


def test_case_spaces_nulls_and_a_bare_name_are_forgiven(read):
    (row,) = read('{"Text": "Hi\u2028you", "label": " Fear ", "named": "Wave", "implied": null}')
    assert (row.text, row.label, row.named, row.implied) == ("Hi\u2028you", "fear", ("wave",), ())


def test_the_flat_text_is_scored_where_a_row_has_one(read):
    fields = {"text": "A.\n\nB.", "boundaries": [4], "text_flat": "A. B.", "boundaries_flat": [3]}
    (row,) = read(json.dumps(fields))
    assert (row.text, row.boundaries) == ("A. B.", (3,))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "cut', "one whole JSON object"),
        ("[1]", "one whole JSON object"),
        pytest.param("[" * 100_000, "one whole JSON object", id="deep"),
        ('{"label": "sad"}', "text: Field required"),
        ('{"text": " "}', "text: it is empty"),
        ('{"text": 5}', "text: Input should be a valid string"),
        ('{"text": "\\ud800"}', "text: "),
        pytest.param(json.dumps({"text": "a" * 20_001}), "at most 20000", id="long"),
        ('{"text": "a", "label": "joyful"}', "label: it must be one of: happy"),
        ('{"text": "a", "named": ["wvae"]}', "no profile has an action named 'wvae'"),
        ('{"text": "a", "named": [1]}', "named.0"),
        ('{"text": "abc", "boundaries": [4]}', "an offset from 0 to 3"),
        ('{"text": "a", "split": "test"}', "split: "),
    ],
)
def test_a_bad_row_is_refused_with_its_file_and_line(read, line, cause):
    with pytest.raises(SetupError, match=r"rows\.jsonl, line 3: ") as refusal:
        read(f"{LINES[0]}\n\n{line}\n")
    assert cause in str(refusal.value)


def test_an_empty_file_is_refused(read):
    with pytest.raises(SetupError, match="has no rows"):
        read("\n")


def shipped():
    return [row for file in shipped_files() for row in read_rows(file, CATALOG)]


@pytest.mark.parametrize("field", ["named", "implied", "forbidden", "label", "boundaries"])
def test_the_shipped_cases_cover_both_languages_and_halves_equally(field):
    counts = Counter((row.language, row.split) for row in shipped() if getattr(row, field))
    assert len(counts) == 4
    assert len(set(counts.values())) == 1


def test_no_case_appears_twice_or_among_the_phrases_that_providers_learn_from():
    def letters(text):
        return "".join(filter(str.isalnum, fold(text)))

    # For the router, punctuation and the robot make another case.
    routed = [(row.text, row.profile) for row in shipped() if row.is_routed]
    assert len(set(routed)) == len(routed)
    cases = [letters(row.text) for row in shipped() if not row.is_routed]
    taught = [*phrases("concepts").values(), *phrases("emotions").values()]
    taught += [action.examples for profile in CATALOG for action in profile.actions]
    assert len(set(cases)) == len(cases) >= 400
    assert not set(cases) & {letters(phrase) for some in taught for phrase in some}
