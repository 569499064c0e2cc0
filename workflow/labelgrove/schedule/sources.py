"""Find the files that the config names: on disk, or by download."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from labelgrove.errors import ConfigError
from labelgrove.schedule.config import Config, DatasetConfig
from labelgrove.schedule.fingerprint import file_sha256
from labelgrove.schedule.recipes import Book, Cost


class MissingFileError(ConfigError):
    pass


@dataclass(frozen=True)
class Source:
    path: str
    sha256: str
    megabytes: float

    @property
    def name(self) -> str:
        """All that a result can depend on: the bytes, and the endings that tell their format."""
        return self.sha256 + "".join(Path(self.path).suffixes[-2:]).lower()


class Sources:
    def __init__(self, config: Config, config_folders: Sequence[Path], book: Book) -> None:
        self.config, self.book = config, book
        self.folders = [Path(), *config_folders]

    def local(self, path: str, where: str, folders: Sequence[Path] = ()) -> Source:
        """A relative path is looked for in the working directory, then beside the config file."""
        tried = [folder / Path(path).expanduser() for folder in folders or self.folders]
        for place in tried:
            if place.is_file():
                megabytes = place.stat().st_size / 1e6 * (5 if place.suffix in (".gz", ".parquet") else 1)
                return Source(str(place), file_sha256(place), megabytes)
        places = " or ".join(dict.fromkeys(str(place.absolute()) for place in tried))
        raise MissingFileError(f"{where}: there is no file {path} (looked for {places}).")

    def of(self, dataset: DatasetConfig, path: str) -> Source:
        where, expected = f"data set {dataset.name!r}", self._checksums.get(path)
        if folder := self.config.folders.get(dataset.name):
            return self.local(
                path if Path(folder, path).exists() else Path(path).name, where, [Path(folder).expanduser()]
            )
        if self.config.data_folder:
            found = self.local(
                path, where, [Path(self.config.data_folder).expanduser(), *([] if expected else self.folders)]
            )
            if expected and found.sha256 != expected:
                raise ConfigError(
                    f"{where}: {found.path} has the SHA-256 {found.sha256}, not the pinned {expected}."
                )
            return found
        if expected and self.config.download:
            url, name = f"{self.config.download.url.rstrip('/')}/{path}", Path(path).name
            fetch = self.book.add("fetch", url, Cost(), sha256=expected, name=name, url=url)
            return Source(f"{fetch.output}/{name}", expected, 20)
        return self.local(path, where)

    @cached_property
    def _checksums(self) -> dict[str, str]:
        if not self.config.download:
            return {}
        listing = self.local(self.config.download.checksums, "download").path
        lines = (line.partition(" ") for line in Path(listing).read_text(encoding="utf-8-sig").splitlines())
        return {name.strip(" *"): sha256.lower() for sha256, _, name in lines if name}
