"""Mail: the mailbox, conversations, and writing."""

from functools import partial

from flask import render_template, request
from werkzeug import Response

from workarena_pp.portal.office import mail
from workarena_pp.portal.schema import Record
from workarena_pp.portal.store import InvalidRecord
from workarena_pp.portal.tables.office import MESSAGE
from workarena_pp.portal.views.attachments import chosen_attachment
from workarena_pp.portal.views.common import (
    Page,
    current,
    go_to,
    record_at,
    record_shown,
    records_at,
)
from workarena_pp.portal.views.office import office_pages, search

pages = office_pages("mail")


@pages.get("/mail")
def mailbox() -> str:
    return render_template("mailbox.html", results=search("email"), names=mail.directory(current()))


@pages.get("/record/email/<id>")
def conversation(id: str) -> str:
    store, message = current().store, record_shown(MESSAGE, id)
    return render_template(
        "mail_thread.html",
        opened=message,
        others=[each for each in mail.thread_of(store, message) if each.id != message.id],
        forwarded=partial(mail.forwarded_in, store),
        names=mail.directory(current()),
    )


@pages.route("/mail/compose", methods=["GET", "POST"])
def compose() -> Page | Response:
    return _write("compose", None)


@pages.route("/mail/<any(reply, forward):action>/<id>", methods=["GET", "POST"])
def respond(action: str, id: str) -> Page | Response:
    return _write(action, record_at(MESSAGE, id))


@pages.post("/mail/delete")
def delete() -> Response:
    messages = records_at(MESSAGE, request.form.getlist("id"))
    mail.delete(current(), messages)
    back = current().session.searches.get("email", "mail?folder=Inbox")
    return go_to(f"{back}&deleted={len(messages)}")


def _write(action: str, original: Record | None) -> Page | Response:
    portal, errors, file = current(), {}, None
    typed = {name: request.form.get(name, "") for name in ("to", "subject", "body")}
    if request.method == "POST":
        try:
            file = chosen_attachment()
            if original is None:
                sent = mail.send(portal, typed["to"], typed["subject"], typed["body"], file)
            elif action == "reply":
                sent = mail.reply(portal, original, typed["body"], file)
            else:
                sent = mail.forward(portal, original, typed["to"], typed["body"], file)
        except InvalidRecord as invalid:
            errors = invalid.errors
        else:
            return go_to(f"record/email/{(original or sent[0]).id}?sent={len(sent)}")
    html = render_template(
        "mail_compose.html",
        action=action,
        original=original,
        subject=mail.subject_for(action.capitalize(), original) if original else "",
        typed=typed,
        file=file,
        errors=errors,
        names=mail.directory(portal),
    )
    return html, 422 if errors else 200
