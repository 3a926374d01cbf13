"""An observation's accessibility tree, searchable by role and name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any


class OracleError(RuntimeError):
    """The page is not as the task says it is. That is a fault of the task, the portal or the oracle."""


@dataclass
class Node:
    role: str
    name: str
    bid: str
    value: str
    properties: Mapping[str, Any]
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        """Everything below this node, in reading order."""
        waiting = self.children[::-1]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.children[::-1]

    def all(self, role: str | tuple[str, ...], name: str | None = None) -> list["Node"]:
        roles = (role,) if isinstance(role, str) else role
        return [node for node in self.walk() if node.role in roles and name in (None, node.name)]

    def find(self, role: str | tuple[str, ...], name: str | None = None) -> "Node | None":
        return next(iter(self.all(role, name)), None)

    def get(self, role: str | tuple[str, ...], name: str | None = None) -> "Node":
        found = self.find(role, name)
        if found is None:
            raise OracleError(f"The page has no {role} {name or ''!r}. It reads: {self.text[-600:]}")
        return found

    def is_(self, state: str) -> bool:
        return self.properties.get(state) in (True, "true")

    @property
    def prose(self) -> str:
        """The running text, in which a link's words stand once."""
        return " ".join(node.name for node in self.all("StaticText"))

    @property
    def text(self) -> str:
        """Names and values, without the unchosen options of selects."""
        parts = (f"{node.name} {node.value}" for node in self.walk() if node.role != "option")
        return " ".join(" ".join(parts).split())


def read_screen(axtree: Mapping[str, Any]) -> Node:
    raw = [each for each in axtree["nodes"] if each["role"]["value"] != "InlineTextBox"]
    nodes = {
        each["nodeId"]: Node(
            "none" if each.get("ignored") else each["role"]["value"],
            each.get("name", {}).get("value", "").strip(),
            each.get("browsergym_id", ""),
            str(each.get("value", {}).get("value", "")),
            {one["name"]: one["value"].get("value") for one in each.get("properties", ())},
        )
        for each in raw
    }
    for each in raw:
        nodes[each["nodeId"]].children = [
            nodes[id] for id in each["childIds"] if id in nodes and id != each["nodeId"]
        ]
    return nodes[raw[0]["nodeId"]]
