"""Hashes of files, and of the files in a folder."""

import hashlib
from pathlib import Path


def file_sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_sha256(folder: Path) -> dict[str, str]:
    """The hash of each file below `folder`, by its path from there. Caches and hidden files are left out."""
    files = (path for path in sorted(folder.rglob("[!.]*")) if "__pycache__" not in path.parts)
    return {str(path.relative_to(folder)): file_sha256(path) for path in files if path.is_file()}
