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
        raise DataError(
            f"{url} {_fault(error)}. Run again with a network, or give a folder that holds "
            "the files in the same layout: --config data_folder=FOLDER"
        ) from None


def _fault(error: Exception) -> str:
    if isinstance(error, requests.HTTPError):
        return f"was answered with status {error.response.status_code}"  # type: ignore[union-attr,unused-ignore]
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "was cut off"
    if isinstance(error, requests.RequestException):
        return f"could not be reached ({type(error).__name__})"
    return "does not have the pinned SHA-256"
