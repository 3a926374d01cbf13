"""An observation space that Gymnasium's asynchronous vector environment can share between processes.

Its own shared memory has a fixed size, which neither a page nor a result has. So each worker keeps its latest
observation in a file, through the three functions that Gymnasium lets a space define.
"""

import pickle
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gymnasium import spaces
from gymnasium.vector import utils


class Observations(spaces.Dict):
    """A `Dict` whose values have no fixed size."""


@dataclass(eq=False)
class _Files:
    folder: Path


class _LatestBatch(Mapping[str, Any]):
    """The workers' latest observations, read anew each time. Its deep copy is a plain dictionary."""

    def __init__(self, space: Observations, files: _Files, size: int) -> None:
        self._space, self._files, self._size = space, files, size

    def __deepcopy__(self, memo: object = None) -> Any:
        latest = [pickle.loads((self._files.folder / str(at)).read_bytes()) for at in range(self._size)]
        batch: Any = utils.create_empty_array(self._space, self._size)
        return utils.concatenate(self._space, latest, batch)

    def __getitem__(self, name: str) -> Any:
        return self.__deepcopy__()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._space.spaces)

    def __len__(self) -> int:
        return len(self._space)


@utils.create_shared_memory.register(Observations)
def _create(space: Observations, n: int = 1, ctx: object = None) -> Any:
    files = _Files(Path(tempfile.mkdtemp(prefix="workarena-pp-")))
    weakref.finalize(files, shutil.rmtree, files.folder, ignore_errors=True)
    return files


@utils.read_from_shared_memory.register(Observations)
def _read(space: Observations, files: _Files, n: int = 1) -> Any:
    return _LatestBatch(space, files, n)


@utils.write_to_shared_memory.register(Observations)
def _write(space: Observations, index: int, value: Any, files: _Files) -> None:
    (files.folder / str(index)).write_bytes(pickle.dumps(value))
