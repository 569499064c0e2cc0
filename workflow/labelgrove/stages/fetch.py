"""Download one file and check its hash."""

from labelgrove.errors import DataError
from labelgrove.stages.steps import Context


def fetch(context: Context, url: str, sha256: str, name: str) -> None:
    import pooch
    import requests  # type: ignore[import-untyped,unused-ignore]

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, f"sha256:{sha256}", name, context.folder)
        return
    except requests.HTTPError as error:
        fault = f"was answered with status {error.response.status_code}"  # type: ignore[union-attr,unused-ignore]
    except requests.exceptions.ChunkedEncodingError:
        fault = "was cut off"
    except requests.RequestException as error:
        fault = f"could not be reached ({type(error).__name__})"
    except ValueError:
        fault = "does not have the pinned SHA-256"
    raise DataError(
        f"{url} {fault}. Run again with a network, or give a folder that holds "
        "the files in the same layout: --config data_folder=FOLDER"
    )
