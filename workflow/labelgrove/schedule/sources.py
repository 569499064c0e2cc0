"""Find the files that the config names: on disk, or by download."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from labelgrove.errors import ConfigError
from labelgrove.schedule.branch import Branch, UserFile
from labelgrove.schedule.config import Config, DatasetConfig
from labelgrove.stages.fetch import fetch
from labelgrove.storage.checksums import file_sha256, folder_sha256

# Jobs are sized by their files. A compressed file is taken to unpack to this many times its size.
_COMPRESSED, _UNPACKED_SIZE = (".gz", ".parquet", ".xlsx"), 5
_DOWNLOAD_MEGABYTES = 20  # The size of a download is not known beforehand, so this stands in for it.


class MissingFileError(ConfigError):
    """It has a type of its own so that a data set with `optional: true` can be skipped."""


@dataclass(frozen=True)
class Source:
    file: UserFile
    megabytes: float  # a guess of its unpacked size
    url: str | None = None  # This is set only if the file must be downloaded.

    def argument(self, steps: Branch) -> Any:
        """The file as a step's argument. Its key is the same whether or not the file is downloaded."""
        if not self.url:
            return self.file
        name = Path(self.file.path).name
        fetched = steps.run(fetch, self.url, self.file.sha256, name, about=name)
        return replace(fetched.file(name), identity=self.file.identity)


class Sources:
    def __init__(self, config: Config, folders: Sequence[Path]) -> None:
        self.config, self.folders = config, folders

    def local(self, path: str, where: str, folders: Sequence[Path] = ()) -> Source:
        """Look in `folders`: by default the working directory, and then the config file's folder."""
        tried = [folder / Path(path).expanduser() for folder in folders or self.folders]
        for place in tried:
            if place.is_file():
                growth = _UNPACKED_SIZE if place.suffix in _COMPRESSED else 1
                return Source(UserFile(str(place), file_sha256(place)), place.stat().st_size / 1e6 * growth)
        places = " or ".join(dict.fromkeys(str(place.absolute()) for place in tried))
        raise MissingFileError(f"{where}: there is no file {path} (looked for {places}).")

    def of(self, dataset: DatasetConfig, path: str) -> Source:
        """Find a data set's file through `folders`, `data_folder`, a download or its path, in that order."""
        where, expected = f"data set {dataset.name!r}", self._checksums.get(path)
        if folder := self.config.folders.get(dataset.name):
            name = path if Path(folder, path).exists() else Path(path).name
            return self.local(name, where, [Path(folder).expanduser()])
        if self.config.data_folder:
            # A file with a pinned checksum must be in `data_folder`. Others may also be in the usual places.
            folders = [Path(self.config.data_folder).expanduser(), *([] if expected else self.folders)]
            found = self.local(path, where, folders)
            if expected and found.file.sha256 != expected:
                raise ConfigError(
                    f"{where}: {found.file.path} has the SHA-256 {found.file.sha256}, "
                    f"not the pinned {expected}."
                )
            return found
        if expected and self.config.download:
            url = f"{self.config.download.url.rstrip('/')}/{path}"
            return Source(UserFile(path, expected), _DOWNLOAD_MEGABYTES, url)
        return self.local(path, where)

    def encoder(self, dataset: DatasetConfig) -> tuple[str, dict[str, str] | None]:
        """A local encoder's absolute path and its files' hashes, or else the name for the hub and None."""
        name, where = str(dataset.encoder), f"data set {dataset.name!r}"
        tried = [(folder / Path(name).expanduser()).absolute() for folder in self.folders]
        for place in filter(Path.is_dir, tried):
            return str(place), folder_sha256(place)
        if name.startswith((".", "/", "~")) or name.count("/") > 1:
            raise ConfigError(f"{where}: there is no encoder's folder {name} (looked for {tried[0]}).")
        return name, None

    @cached_property
    def _checksums(self) -> dict[str, str]:
        if not self.config.download:
            return {}
        listing = self.local(self.config.download.checksums, "download").file.path
        lines = (line.partition(" ") for line in Path(listing).read_text(encoding="utf-8-sig").splitlines())
        return {name.strip(" *"): sha256.lower() for sha256, _, name in lines if name}
