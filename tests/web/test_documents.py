import io

import docx
import pytest

from services.documents.files import MAX_FILE_BYTES
from services.settings import Settings
from services.web.factory import create_preview_app


def word_file(*paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def upload(service, name, content, **query):
    return service.request("POST", "/v1/documents", params={"name": name, **query}, data=content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("story.md", b"Mia **waved**."),
        ("story.html", b"<script>" + b"x" * 400_000 + b"</script><p>Mia <b>waved</b>.</p>"),
        ("story.srt", b"1\n00:00:01,000 --> 00:00:03,000\nMia waved.\n"),
        ("故事.docx", word_file("Mia waved.")),
    ],
    ids=["markdown", "large page", "subtitles", "word"],
)
def test_a_file_gives_its_clean_text(service, name, content):
    reply = upload(service, name, content).json()
    assert (reply["text"].strip(), reply["guessed_encoding"]) == ("Mia waved.", None)


def test_a_guessed_encoding_is_named_and_can_be_overruled(service):
    text = "小明走進教室，老師表揚了他，他高興地跑去告訴朋友。"
    assert upload(service, "a.txt", text.encode("big5")).json()["guessed_encoding"]
    chosen = upload(service, "a.txt", text.encode("big5"), encoding="big5").json()
    assert chosen == {"text": text, "guessed_encoding": None}


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("cut.docx", word_file("Mia waved.")[:500], "unreadable_file"),
        ("story.pdf", b"%PDF-1.7", "unreadable_file"),
        ("book.txt", b"word " * 5000, "text_too_long"),
    ],
    ids=["damaged", "pdf", "long"],
)
def test_a_refusal_names_the_file(service, name, content, code):
    reply = upload(service, name, content).json()
    assert reply["code"] == code
    assert name in reply["error"]


def test_the_preview_reads_files_up_to_the_stated_size():
    client = create_preview_app(Settings.model_validate({})).test_client()
    assert client.post("/v1/documents?name=a.md", data=b"*Hi*.").json["text"] == "Hi."
    reply = client.post("/v1/documents?name=a.md", data=bytes(MAX_FILE_BYTES + 2))
    assert (reply.status_code, reply.json["code"]) == (413, "body_too_large")
    assert "20 MB" in reply.json["error"]


def test_files_count_towards_the_rate_limit(start_service):
    service = start_service(RATE_LIMIT_PER_MINUTE=2)
    assert 429 in [upload(service, "a.txt", b"Hi.").status_code for _ in range(6)]
