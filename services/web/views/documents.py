"""The text of an uploaded file. It needs no Redis, and so is also `storymotion preview`'s."""

from __future__ import annotations

from flask import request
from pydantic import BaseModel, Field
from werkzeug.exceptions import RequestEntityTooLarge

from providers.threadpool import run_in_thread
from services.documents.files import MAX_FILE_BYTES, extract_text
from services.model import Message, Refusal
from services.web.context import admit
from services.web.routing import Routes, read_body

DOCUMENTS_PATH = "/v1/documents"

routes = Routes("Plans")


class DocumentQuery(BaseModel):
    """How to read the file in the body."""

    name: str = Field(
        "The file", min_length=1, max_length=255, description="Its name, which hints at its format."
    )
    encoding: str | None = Field(
        None, pattern=r"^[A-Za-z0-9_-]{1,20}$", description="Such as `gbk`. Else it is detected."
    )


class DocumentReply(BaseModel):
    """A file's words."""

    text: str = Field(description="Ready to be sent as a `text`.")
    guessed_encoding: str | None = Field(
        description="Null unless the file is not Unicode and its encoding had to be guessed."
    )


@routes.add(
    "POST",
    DOCUMENTS_PATH,
    who="pupil",
    upload="application/octet-stream",
    errors=(
        "unreadable_file",
        "request_timeout",
        "body_too_large",
        "text_too_long",
        "rate_limited",
        "overloaded",
    ),
)
def read_document(query: DocumentQuery) -> DocumentReply:
    """The text of a plain, Markdown, HTML, Word or subtitle file.

    The body is the file's own bytes, not JSON or a form, and may be up to 20 MB. Nothing is stored.
    """
    admit()
    # One byte more, so that `extract_text` sees that a chunked body was too large.
    request.max_content_length = MAX_FILE_BYTES + 1
    try:
        data = read_body()
    except RequestEntityTooLarge:
        raise Refusal(
            "body_too_large",
            Message("files.upload_too_large", name=query.name, megabytes=MAX_FILE_BYTES // 1000000),
        ) from None
    guesses: list[str] = []
    # A small zip can hold much, so every file counts as a long one.
    text = run_in_thread(
        MAX_FILE_BYTES, lambda: extract_text(data, query.name, query.encoding, guesses.append)
    )
    return DocumentReply(text=text, guessed_encoding=next(iter(guesses), None))
