"""A skin's styles and scripts, each kind served as one file, since a new browser context has nothing cached."""

from functools import cache
from pathlib import Path

from flask import Response, abort

from workarena_pp.portal.shuffling import skin_named
from workarena_pp.portal.skins import Skin

STATIC = Path(__file__).with_name("static")


@cache
def _texts(folder: Path, kind: str) -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.glob(f"*.{kind}"))}


def _bundle(skin: Skin, kind: str) -> str:
    pieces = _texts(STATIC / "pieces", kind)
    texts = [*_texts(STATIC, kind).values(), *(pieces.get(name, "") for name in skin.pieces)]
    sizes = f":root {{ --menu-width: {skin.menu_width}px; --header-height: {skin.header_height}px; }}"
    return "\n".join([*texts, sizes] if kind == "css" else texts)


def asset(skin: str, kind: str) -> Response:
    mimetype = "text/css" if kind == "css" else "text/javascript"
    try:
        text = _bundle(skin_named(skin), kind)
    except KeyError:
        abort(404)
    return Response(text, mimetype=mimetype, headers={"Cache-Control": "max-age=86400, immutable"})
