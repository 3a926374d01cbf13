"""The episode's files. They live in its store, so a rehearsal takes them back like any other write."""

import base64
import re
import textwrap
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from workarena_pp.common.spreadsheets import UnreadableFile
from workarena_pp.portal.schema import MAX_LINE_LENGTH, Record
from workarena_pp.portal.state import Portal
from workarena_pp.portal.store import Store
from workarena_pp.portal.tables.files import MAX_FILE_BYTES, SIZE_LIMIT

MAX_NAME_LENGTH = 80
ROWS_TO_A_PAGE = 50
TOO_LARGE = f"The file is larger than {SIZE_LIMIT} ({MAX_FILE_BYTES:,} bytes). Split it, or leave rows out."


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @classmethod
    def stored(cls, name: str, encoded: str | None) -> "File":
        return cls(name, base64.b64decode(encoded or ""))

    @property
    def encoded(self) -> str:
        return base64.b64encode(self.content).decode()

    @property
    def size(self) -> str:
        return f"{len(self.content):,} bytes"


def plain_name(name: str) -> str:
    """A name without a folder, which every file system takes as it is."""
    last = re.split(r"[/\\]", name)[-1]
    return re.sub(r"[^A-Za-z0-9_.]+", "-", last)[-MAX_NAME_LENGTH:].strip(".-") or "file"


def file_of(record: Record) -> File:
    return File.stored(record.name, record["content"])


def all_files(store: Store) -> list[File]:
    return [file_of(record) for record in store.select("file")]


def save_file(portal: Portal, file: File, source: str) -> Record:
    """Saves the file once. If a different file has its name, it is saved as `name-2.csv`."""
    if len(file.content) > MAX_FILE_BYTES:
        raise UnreadableFile(TOO_LARGE)
    store, path = portal.store, PurePosixPath(plain_name(file.name))
    for copy in count(1):
        name = path.name if copy == 1 else f"{path.stem}-{copy}{path.suffix}"
        taken = store.get_named("file", name)
        if taken is None:
            break
        if file_of(taken).content == file.content:
            return taken
    source = textwrap.shorten("".join(filter(str.isprintable, source)), MAX_LINE_LENGTH, placeholder=" …")
    return store.insert(
        "file", {"name": name, "source": source, "content": file.encoded}, by=portal.user_name
    )
