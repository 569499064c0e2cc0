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


class MissingFileError(ConfigError):
    pass


@dataclass(frozen=True)
class Source:
    file: UserFile
    megabytes: float
    url: str | None = None  # from which it is still to be fetched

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
        """A relative path is looked for in the working directory, then beside the config file."""
        tried = [folder / Path(path).expanduser() for folder in folders or self.folders]
        for place in tried:
            if place.is_file():
                packed = place.suffix in (".gz", ".parquet", ".xlsx")
                return Source(
                    UserFile(str(place), file_sha256(place)), place.stat().st_size / 1e6 * (1 + 4 * packed)
                )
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
            if expected and found.file.sha256 != expected:
                raise ConfigError(
                    f"{where}: {found.file.path} has the SHA-256 {found.file.sha256}, "
                    f"not the pinned {expected}."
                )
            return found
        if expected and self.config.download:
            return Source(UserFile(path, expected), 20, f"{self.config.download.url.rstrip('/')}/{path}")
        return self.local(path, where)

    def encoder(self, dataset: DatasetConfig) -> tuple[str, dict[str, str] | None]:
        """A folder's absolute path and its files' hashes, or else the name as it is, for the hub."""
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
