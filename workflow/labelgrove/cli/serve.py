"""`labelgrove serve`: answer requests for tags over HTTP."""

import json
import os
import shutil
import signal
import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from labelgrove.errors import LabelgroveError

_SETTINGS = "LABELGROVE_SERVE"  # the variable that tells each worker what to serve


def main(arguments: Namespace) -> None:
    # The workers already share out the cores. The libraries read these variables when they are imported.
    for name in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    from labelgrove.tagger.server import uvicorn

    options = {name: getattr(arguments, name) for name in ("top_k", "min_precision", "explain")}
    options |= {"most_bytes": arguments.max_bytes} if arguments.max_bytes else {}
    settings = arguments.trust, arguments.encoder, options
    _app(arguments.model, *settings)  # a bad model or option stops here, with one message
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # A clean exit removes the temporary folder.
    with TemporaryDirectory() as folder:
        # Workers load a copy, so that one that is restarted after retraining still serves the same model.
        os.environ[_SETTINGS] = json.dumps([shutil.copy(arguments.model, folder), *settings])
        where = {name: getattr(arguments, name) for name in ("host", "port", "workers")}
        try:
            uvicorn.run(f"{__name__}:worker_app", factory=True, access_log=False, **where)
        except SystemExit as stop:
            if stop.code:
                raise LabelgroveError(
                    f"The server did not start on {arguments.host}, port {arguments.port}. "
                    "If that address is in use, give another --port."
                ) from None


def worker_app() -> Any:
    return _app(*json.loads(os.environ[_SETTINGS]))


def _app(model: str | Path, trusted: list[str], encoder: str | None, options: dict[str, Any]) -> Any:
    from labelgrove.tagger.files import load_tagger

    return load_tagger(Path(model), trusted, encoder).web_app(**options)
