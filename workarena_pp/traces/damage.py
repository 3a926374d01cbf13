"""Finding the traces and screenshots of a run that cannot be read."""

from pathlib import Path

from PIL import Image

from workarena_pp.traces.folder import Run
from workarena_pp.traces.format import Result


def is_whole_picture(file: Path) -> bool:
    try:
        with Image.open(file, formats=["PNG"]) as picture:
            picture.verify()
    except Exception:  # Pillow raises several kinds, SyntaxError among them.
        return False
    return True


def damaged_files(run: Run, result: Result, screenshots: bool) -> list[Path]:
    """Lists the files of one episode that are missing or cannot be read."""
    try:
        trace = run.trace(result)
    except ValueError:
        return [run.trace_file(result)]
    pages = [*(step.observation for step in trace.steps), trace.final] if screenshots else []
    files = dict.fromkeys(run.screenshot(result, page) for page in pages if page)
    return [file for file in files if file and not is_whole_picture(file)]
