"""The two ways in which a computer-use model points at a screenshot."""

from dataclasses import dataclass

COMPUTER_USE = ("pixels", "grid")
GRID = 1000
NOTCH = 100
"""The pixels that one notch of the mouse wheel scrolls."""
Point = tuple[float, float]


@dataclass(frozen=True)
class Screen:
    actions: str
    width: int = 1280
    height: int = 720

    @property
    def extent(self) -> tuple[int, int]:
        """The coordinates of the bottom right corner."""
        return (GRID, GRID) if self.actions == "grid" else (self.width, self.height)

    def coordinate(self, point: Point) -> list[int]:
        """What a model would send for this pixel."""
        return [round(point[0] * self.extent[0] / self.width), round(point[1] * self.extent[1] / self.height)]
