"""The folder from which the browser uploads an episode's files."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from workarena_pp.portal.files.cabinet import File


class Folder:
    """A copy on disk of the portal's Files. Most episodes upload nothing, and never make one."""

    def __init__(self) -> None:
        self._directory: TemporaryDirectory[str] | None = None

    def holding(self, files: Iterable[File]) -> Path:
        if self._directory is None:
            self._directory = TemporaryDirectory(prefix="workarena-pp-files-", ignore_cleanup_errors=True)
        folder = Path(self._directory.name)
        for file in files:
            # A saved file never changes, and Chromium refuses to send one that was touched after it was chosen.
            if not (folder / file.name).exists():
                (folder / file.name).write_bytes(file.content)
        return folder

    def remove(self) -> None:
        if self._directory:
            self._directory.cleanup()
        self._directory = None
