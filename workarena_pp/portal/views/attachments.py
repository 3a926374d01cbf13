"""Reading a message's attachment, saving it to Files, and attaching a file to a new message."""

from flask import abort, request
from werkzeug import Response

from workarena_pp.common.spreadsheets import UnreadableFile
from workarena_pp.portal.files.attachments import attachment_of
from workarena_pp.portal.files.cabinet import File, file_of, save_file
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables.files import FILE
from workarena_pp.portal.tables.office import MESSAGE
from workarena_pp.portal.views.common import current, record_at
from workarena_pp.portal.views.files import preview, saved, uploaded
from workarena_pp.portal.views.office import office_pages

pages = office_pages("attachments")


@pages.route("/mail/attachment/<id>", methods=["GET", "POST"])
def show(id: str) -> str | Response:
    message = record_at(MESSAGE, id)
    file = attachment_of(message) or abort(404, f"{message.name} has no attachment.")
    if request.method == "POST":
        return saved(file, f"Attached to {message.name}: {message['subject']}")
    return preview("attachment.html", file, attached_to=message, message=message)


def chosen_attachment() -> File | None:
    """The file to attach. A browser forgets an upload when the form comes back, so the form keeps its name."""
    portal = current()
    if not portal.site.has_files:
        return None
    try:
        upload = uploaded("attachment")
    except UnreadableFile as refusal:
        raise InvalidRecord({"attachment": str(refusal)}) from None
    if upload:
        return file_of(save_file(portal, upload, "Uploaded"))
    kept = portal.store.get_named(FILE.name, request.form.get("kept", ""))
    return file_of(kept) if kept else None
