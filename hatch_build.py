"""Puts the three top-level source folders inside the package when a wheel is built.

A checkout reaches them through symlinks, which git on some systems does not create. An editable
install must not get copies, which is why this is a hook and not a `force-include` table.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NestSourceFolders(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        for folder in ("tasks", "oracle", "knowledge_base"):
            build_data["force_include"][str(Path(self.root, folder))] = f"workarena_pp/{folder}"
