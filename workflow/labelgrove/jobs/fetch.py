"""Download one file and check its hash."""

import pooch
import requests  # type: ignore[import-untyped,unused-ignore]

from labelgrove.errors import DataError
from labelgrove.jobs.runner import Job


def run(job: Job, url: str, sha256: str, name: str) -> None:
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, f"sha256:{sha256}", name, job.output)
    except (requests.RequestException, ValueError) as error:
        broken = isinstance(error, requests.RequestException)
        fault = (
            f"could not be downloaded ({type(error).__name__})"
            if broken
            else "does not have the pinned SHA-256"
        )
        raise DataError(
            f"{url} {fault}. Try again with a network, or give a folder that holds "
            "the files in the same layout: --config data_folder=FOLDER"
        ) from None
