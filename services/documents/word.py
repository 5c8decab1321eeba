"""The words of a Word document (.docx), as they read with all changes accepted.

The XML is read as a stream, so that pictures are never unpacked and a limit ends the work at once.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from xml.etree.ElementTree import ParseError, XMLParser

from services.documents.layout import SENTENCE_END, tidied
from services.documents.traced import Traced
from services.model import Message, Refusal

_MOST_UNPACKED_BYTES = 100_000_000
_MOST_XML_BYTES = 20_000_000
_MOST_ELEMENTS = 500_000
_MOST_PARTS = 5_000
_MOST_CHARACTERS = 200_000  # leaves room for pinyin and spaces, which the real limit does not count

_BODY = re.compile(r"word/document\d*\.xml")
_UNSPOKEN = {"del", "moveFrom", "rt", "Fallback", "pPrChange", "rPrChange", "oMath", "tabs"}
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Chinese editions of Word name their heading styles 1 to 9.
_HEADING_STYLE = re.compile(r"heading|title|subtitle|list|caption|\d$", re.IGNORECASE)
# The phonetic guide of WPS and older Word is a field: EQ \o\ad(\s\up 9(xióng),熊)
_PHONETIC_FIELD = re.compile(r"\\s\\up ?\d+\([^()]*\)[,;]([^()]*)\)")


class _TooLarge(Exception):
    pass


def read_word(data: bytes, name: str) -> str:
    try:
        return _read(data, name)
    except _TooLarge:
        message = Message("files.too_large_unpacked", name=name)
        raise Refusal("body_too_large", message) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        ParseError,
        EOFError,
        LookupError,  # an unknown encoding
        RuntimeError,  # a password, or an unknown kind of zip
        ValueError,
    ):
        message = Message("files.damaged", name=name)
        raise Refusal("unreadable_file", message) from None


def _read(data: bytes, name: str) -> str:
    if data.count(b"PK\x01\x02") > _MOST_PARTS:
        raise _TooLarge
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        body = next((part for part in parts if _BODY.fullmatch(part.filename)), None)
        if body is None or body.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            message = Message("files.not_word", name=name)
            raise Refusal("unreadable_file", message)
        unpacked = sum(part.file_size for part in parts)
        if body.file_size > _MOST_XML_BYTES or unpacked > _MOST_UNPACKED_BYTES:
            raise _TooLarge
        with archive.open(body) as file:
            xml = file.read(body.file_size)  # no more than that, even if the size is false
    words = _Words()
    parser = XMLParser(target=words)
    parser.feed(xml)
    parser.close()
    text = "".join(words.pieces)
    return text if len(text) > _MOST_CHARACTERS else tidied(Traced.of(text)).text


class _Words:
    """Takes the XML parser's events."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._open: list[str] = []
        self._elements = 0
        self._unspoken_depth = 0
        self._run_is_hidden = False
        self._paragraph_end = "\n\n"
        self._field: list[str] = []

    def doctype(self, *_: object) -> None:
        raise ValueError("Word writes no DOCTYPE, and its entities can grow without limit.")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > _MOST_ELEMENTS:
            raise _TooLarge
        name = tag.rpartition("}")[2]
        if name in ("del", "moveFrom") and self._open[-2:] == ["pPr", "rPr"]:
            self._paragraph_end = ""  # the break itself was deleted
        if self._unspoken_depth or name in _UNSPOKEN:
            self._unspoken_depth += 1
        else:
            value = next((v for key, v in attributes.items() if key.endswith("}val")), "")
            self._begin(name, value)
        self._open.append(name)

    def _begin(self, name: str, value: str) -> None:
        if name == "r":
            self._run_is_hidden = False
        elif name in ("vanish", "strike", "dstrike"):
            self._run_is_hidden |= value not in ("0", "false", "off")
        elif name in ("numPr", "outlineLvl") or (name == "pStyle" and _HEADING_STYLE.match(value)):
            self._paragraph_end = SENTENCE_END + "\n\n"
        elif name == "txbxContent":
            self.pieces.append("\n\n")
        elif name == "fldChar":
            self.pieces += _PHONETIC_FIELD.findall("".join(self._field))
            self._field.clear()
        elif name in _CHARACTERS:
            self.pieces.append(_CHARACTERS[name])

    def data(self, text: str) -> None:
        if self._unspoken_depth or self._run_is_hidden:
            return
        if self._open[-1] == "t":
            self.pieces.append(text)
        elif self._open[-1] == "instrText":
            self._field.append(text)

    def end(self, tag: str) -> None:
        name = self._open.pop()
        if self._unspoken_depth:
            self._unspoken_depth -= 1
        elif name == "p":
            self.pieces.append(self._paragraph_end)
            self._paragraph_end = "\n\n"
        elif name == "tc":
            self.pieces.append(SENTENCE_END)
