"""The workflow's own files: any Python value, pickled, with its arrays compressed.

They are a cache that only the user's own runs write. Files that are meant to be shared use `archive`.
"""

import hashlib
import io
import pickle
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

KEY_LENGTH = 24


def pickled(value: Any, replacing: Mapping[type, Callable[[Any], Any]] | None = None) -> bytes:
    """Bytes that depend on the value alone. `replacing` gives other `__reduce__` methods for some types."""
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, 5)
    pickler.fast = True  # the usual memo would tell two equal objects from one object that occurs twice
    pickler.dispatch_table = replacing or {}
    pickler.dump(value)
    return stream.getvalue()


def digest(value: Any, replacing: Mapping[type, Callable[[Any], Any]] | None = None) -> str:
    return hashlib.sha256(pickled(value, replacing)).hexdigest()[:KEY_LENGTH]


def pack(value: Any, path: Path) -> None:
    """Each array's bytes are sorted by their place in a number, since the high ones are much alike."""
    import numpy as np

    def compressed(buffer: pickle.PickleBuffer) -> tuple[int, bytes]:
        width = memoryview(buffer).itemsize
        return width, zstd.compress(np.frombuffer(buffer.raw(), np.uint8).reshape(-1, width).T.tobytes(), 1)

    arrays: list[tuple[int, bytes]] = []
    outline = pickle.dumps(value, 5, buffer_callback=lambda buffer: arrays.append(compressed(buffer)))
    path.write_bytes(pickle.dumps((zstd.compress(outline, 1), arrays)))


@lru_cache(8)
def unpack(path: Path) -> Any:
    """The steps of a job often read the same file, so the last few values are kept. Do not change them."""
    import numpy as np

    def restored(width: int, data: bytes) -> np.ndarray:
        planes = np.frombuffer(zstd.decompress(data), np.uint8).reshape(width, -1)
        return np.stack(list(planes), axis=1).ravel()

    outline, arrays = pickle.loads(path.read_bytes())
    return pickle.loads(zstd.decompress(outline), buffers=[restored(*array) for array in arrays])
