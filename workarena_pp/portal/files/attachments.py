"""The file that a message carries. It is a copy, kept in the message's own row."""

from workarena_pp.portal.files.cabinet import File
from workarena_pp.portal.schema import Record


def attachment_of(message: Record) -> File | None:
    return (
        File.stored(message["attachment"], message["attachment_content"]) if message["attachment"] else None
    )


def attaching(file: File | None) -> dict[str, str]:
    """The values of a message that carries this file."""
    return {"attachment": file.name, "attachment_content": file.encoded} if file else {}
