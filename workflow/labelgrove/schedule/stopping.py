"""End Snakemake with one plain message."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from labelgrove.errors import LabelgroveError
from labelgrove.jobs import server


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (LabelgroveError, OSError) as error:
        sys.stdout.flush()
        print(f"Error: {error}", file=sys.stderr, flush=True)
        # Snakemake wraps whatever an input function raises, even SystemExit, in a traceback. Skipping all
        # clean-up is safe, since the store is built to survive a kill at any moment.
        server.dismiss()
        os._exit(1)
