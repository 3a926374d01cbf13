"""Reading a Markdown file with front matter, whose text is a Jinja template."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

# Jinja and PyYAML are imported on first use: they would be a fifth of the time that registering the tasks takes.
if TYPE_CHECKING:
    import jinja2

FOLDER = Path(__file__).parent


@dataclass(frozen=True, eq=False)
class Page:
    name: str
    title: str
    category: str
    summary: str
    facts: Mapping[str, Mapping[str, Any]]
    source: str

    @cached_property
    def _template(self) -> "jinja2.Template":
        from jinja2 import StrictUndefined, Template

        template: Template = Template(
            self.source, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        return template

    def render(self, values: Mapping[str, object]) -> str:
        return self._template.render(values)


@cache
def load_page(path: Path) -> Page:
    import yaml

    before, *parts = path.read_text(encoding="utf-8-sig").split("---\n", 2)
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    front = yaml.load(parts[0], loader) if len(parts) == 2 and not before.strip() else None
    missing = [
        key for key in ("title", "category", "summary") if not isinstance(front, dict) or key not in front
    ]
    if missing or front is None:
        raise ValueError(
            f"{path} must start with front matter between --- lines that gives {', '.join(missing)}."
        )
    return Page(
        path.stem, front["title"], front["category"], front["summary"], front.get("facts", {}), parts[1]
    )
