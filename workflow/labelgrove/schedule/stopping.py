"""End Snakemake with one plain message."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from labelgrove.errors import LabelgroveError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (LabelgroveError, OSError) as error:
        sys.stdout.flush()
        print(f"Error: {error}", file=sys.stderr, flush=True)
        # Snakemake wraps whatever an input function raises, even SystemExit, in a traceback.
        # A run may end at any moment, so there is nothing to tidy.
        os._exit(1)
