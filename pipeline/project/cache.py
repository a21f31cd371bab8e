"""DVC's local cache, read by hash, with no checkout and no remote."""

from dataclasses import dataclass
from pathlib import Path

from ..json_files import read_json
from .locks import Entry


@dataclass(frozen=True)
class Cache:
    objects: Path
    runs: Path  # the run cache: a lock's entry for each run of a stage
    remotes: list[str]  # that may have copies

    @classmethod
    def of_project(cls) -> "Cache":
        from .jobs import dvc_project  # only now: a comparison in CI needs no DVC

        with dvc_project() as repo:
            objects, runs = Path(repo.cache.local.path), Path(repo.stage_cache.cache_dir)
            return cls(objects, runs, list(repo.config["remote"]))

    def path(self, md5: str) -> Path:
        return self.objects / md5[:2] / md5[2:]

    def hashes(self) -> list[str]:
        return [path.parent.name + path.name for path in self.objects.glob("??/*")]

    def files_of(self, item: Entry) -> dict[str, str]:
        """The hash of each file in an input or an output, by path, as far as the cache has them."""
        if not item["md5"].endswith(".dir"):
            return {item["path"]: item["md5"]}
        listing = read_json(path) if (path := self.path(item["md5"])).exists() else ()
        return {f"{item['path']}/{own['relpath']}": own["md5"] for own in listing}
