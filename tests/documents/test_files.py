import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from services.cli._input import read_input
from services.documents.files import MAX_FILE_BYTES, extract_text
from services.model import Refusal


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for xml in paragraphs:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{xml}</w:p>"))
    return saved(document)


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def zipped(content, name="word/document.xml"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def test_word_gives_headings_paragraphs_lists_and_tables_in_order(tmp_path):
    document = docx.Document()
    document.add_heading("The bear")
    document.add_paragraph("He did ").add_run("not dance.").bold = True
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "Tom", "挥手"
    document.add_paragraph("Bow", "List Bullet")
    document.add_paragraph("One\ntwo")
    (tmp_path / "story.docx").write_bytes(saved(document))
    text = read_input(str(tmp_path / "story.docx"), None)
    assert text == "The bear.\n\nHe did not dance.\n\nTom.\n\n挥手。\n\nBow.\n\nOne\ntwo"


def test_word_reads_as_if_changes_were_accepted():
    data = word(
        f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Tom did ')}<w:ins>{run('not ')}</w:ins>",
        f"<w:del><w:r><w:delText>fly</w:delText></w:r></w:del><w:moveFrom>{run('bow')}</w:moveFrom>"
        f"{run('hop', '<w:vanish/>')}<w:hyperlink>{run('dance.')}</w:hyperlink>",
    )
    assert extract_text(data, "The input") == "Tom did not dance."


def test_word_loses_its_phonetic_guides():
    ruby = (
        f"<w:r><w:ruby><w:rt>{run('yáo')}</w:rt><w:rubyBase>{run('摇')}</w:rubyBase></w:ruby></w:r>"
    )
    field = r"<w:fldChar/><w:instrText>EQ \* jc2 \o\ad(\s\up 9(tóu),头)</w:instrText><w:fldChar/>"
    assert extract_text(word(f"{ruby}<w:r>{field}</w:r>"), "a.docx") == "摇头"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.MD", f"![fly](data:image/png;base64,{'A' * 3_000_000})\n\n小熊**不**肯跳舞。"),
        ("a.html", f"<meta charset=gbk><style>{'p {} ' * 20_000}</style>小熊<b>不</b>肯跳舞。"),
        ("The input", f"<html><script>{'fly(); ' * 20_000}</script>小熊不肯跳舞。</html>"),
        ("a.srt", "1\r00:00:01,000 --> 00:00:02,000\r小熊不肯\r跳舞。\r"),
    ],
    ids=["markdown", "html", "piped", "subtitles"],
)
def test_only_the_words_count_towards_the_limit(name, content):
    assert extract_text(content.encode("utf-16"), name) == "小熊不肯跳舞。"


def test_plain_text_comes_as_it_is():
    assert extract_text(b"1. wave\r\n2. bow\r\n", "a.txt") == "1. wave\r\n2. bow\r\n"


def with_false_size(data):
    size = data.rindex(b"PK\x01\x02") + 24
    return data[:size] + (100).to_bytes(4, "little") + data[size + 4 :]


REFUSED = {
    "pdf": ("a.pdf", lambda: b"%PDF-1.7", "unreadable_file", "is a PDF"),
    "doc": ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1", "unreadable_file", "Save it as .docx"),
    "rtf": ("a.doc", lambda: rb"{\rtf1 Hi}", "unreadable_file", "Rich Text"),
    "empty": ("a.docx", lambda: b"", "unreadable_file", "damaged"),
    "cut short": ("a.docx", lambda: word(run("Hi"))[:-200], "unreadable_file", "damaged"),
    "bad xml": ("a.docx", lambda: zipped("<a>"), "unreadable_file", "damaged"),
    "entities": ("a.docx", lambda: zipped("<!DOCTYPE a []><a/>"), "unreadable_file", "damaged"),
    "false size": (
        "a.docx",
        lambda: with_false_size(zipped(" " * 9999)),
        "unreadable_file",
        "damaged",
    ),
    "other zip": ("a.xlsx", lambda: zipped("", "xl/a.xml"), "unreadable_file", "not a Word"),
    "no cues": ("a.srt", lambda: b"1\n00:00", "unreadable_file", "no time codes"),
    "bytes": ("a.txt", lambda: bytes(MAX_FILE_BYTES + 1), "body_too_large", "20 MB"),
    "unpacked": ("a.docx", lambda: zipped(" " * 21_000_000), "body_too_large", "unpacked"),
    "elements": ("a.docx", lambda: zipped("<a>" * 600_000), "body_too_large", "unpacked"),
    "tags": ("a.html", lambda: b"<p>" * 200_000, "body_too_large", "too large a page"),
    "long word": ("a.docx", lambda: word(run("a" * 20_001)), "text_too_long", "20,000"),
    "long markdown": ("a.md", lambda: b"**a** " * 10_001, "text_too_long", "20,000"),
}


@pytest.mark.parametrize(("name", "make", "code", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_file_and_the_cause(name, make, code, cause):
    with pytest.raises(Refusal, match=f"^{name} .*{cause}") as refusal:
        extract_text(make(), name)
    assert refusal.value.code == code
