"""Finding the files that a source's patterns name: on a disk, in a bucket, on the web, or inside an archive."""

import glob
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from redraft.corpora.digests import digest
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import File, check_not_pointer
from redraft.corpora.places import Location, at_once, cache_folder, locate, name_in, stamp
from redraft.corpora.progress import Progress, unwatched
from redraft.pipelines.archives import SUFFIXES, unpack
from redraft.pipelines.downloads import download, from_hub
from redraft.pipelines.source import Source

_ARCHIVE = re.compile(rf"(?:{'|'.join(map(re.escape, SUFFIXES))})(?=/|$)", re.IGNORECASE)
_SOURCE = re.compile(r"(?<![a-z])(src|source|orig)(\.(txt|gz|bz2|xz|zst))*$", re.IGNORECASE)
_WEB = re.compile(r"(https?://[^/?#]+)([^?#]*)(.*)", re.IGNORECASE)


@dataclass
class Inputs:
    files: dict[str, list[File]] = field(default_factory=dict)  # by key of `files`
    bounds: dict[str, File] = field(default_factory=dict)
    downloads: list[File] = field(default_factory=list)


def find_inputs(name: str, source: Source, progress: Progress = unwatched) -> Inputs:
    finder = _Finder(progress)
    inputs = Inputs()
    for key, patterns in source.files.items():
        where = f"sources.{name}.files" + ("" if source.split else f".{key}")
        files = finder.find(patterns, where)
        if source.format == "parallel" and not _is_one_set(finder.find(patterns[:1], where), files):
            raise RedraftError(
                f"{where}: list one source file first, then its references: [a.src, a.ref*]. "
                "Another set is another source."
            )
        inputs.files[key] = [file._replace(encoding=source.encoding) for file in files]
        if key in source.bounds:
            inputs.bounds[key], *others = finder.find([source.bounds[key]], f"sources.{name}.bounds.{key}")
            if others or (source.format == "m2" and len(files) > 1):
                raise RedraftError(
                    f"sources.{name}.bounds.{key}: one file of bounds goes with one file of sentences."
                )
    owners: dict[Location, str] = {}
    for split, files in inputs.files.items():
        for file in files:
            if (owner := owners.setdefault(file.path.resolve(), split)) != split:
                raise RedraftError(f"{file.name}: source {name} has this file in both {owner} and {split}.")
        at_once(check_not_pointer, files)
    inputs.downloads = list(finder.downloads.values())
    return inputs


def _is_one_set(first: list[File], files: list[File]) -> bool:
    """Two sets of equal length would otherwise pass for references of one another."""
    named_as_source = [file for file in files[1:] if _SOURCE.search(file.path.name)]
    return len(first) == 1 < len(files) and not named_as_source


@dataclass
class _Finder:
    progress: Progress
    downloads: dict[str, File] = field(default_factory=dict)

    def find(self, patterns: Sequence[str], where: str) -> list[File]:
        found: dict[Location, File] = {}
        for pattern in patterns:
            if not (files := self._matches(pattern)):
                is_folder = not pattern.startswith(("http", "hf:")) and locate(pattern).is_dir()
                hint = " It is a folder; name its files, as in folder/*.json." if is_folder else ""
                raise RedraftError(f"{where}: no file matches {pattern}.{hint}")
            for file in files:
                found.setdefault(file.path.resolve(), file)
        return list(found.values())

    def _matches(self, pattern: str) -> list[File]:
        """An archive stands in a path as a folder would."""
        web = _WEB.fullmatch(pattern)
        host, path, query = web.groups() if web else ("", pattern, "")
        for suffix in _ARCHIVE.finditer(path):
            outer, inner = host + path[: suffix.end()] + query, path[suffix.end() + 1 :] or "**/*"
            if archives := self._files(outer):
                return [member for archive in archives for member in self._members(archive, inner)]
        return self._files(pattern)

    def _files(self, pattern: str) -> list[File]:
        if _WEB.fullmatch(pattern):
            file = File(pattern, download(pattern, self.progress))
            return [self.downloads.setdefault(pattern, file)]
        if pattern.startswith("hf://"):
            return _within(*from_hub(pattern))
        return [File.at(path.absolute()) for path in _expand(locate(pattern))]

    def _members(self, archive: File, pattern: str) -> list[File]:
        check_not_pointer(archive)
        key = digest(archive.path, stamp(archive.path))
        if not (folder := cache_folder() / "unpacked" / key).exists():
            try:
                unpack(archive, folder)
            except RedraftError:
                if archive.name in self.downloads:  # the next try must fetch it anew
                    archive.path.unlink()
                raise
        if not (members := _within(archive.name, folder, pattern)):
            names = ", ".join(
                member.name[len(archive.name) + 1 :] for member in _within(archive.name, folder, "**/*")[:8]
            )
            raise RedraftError(
                f"{archive.name}: nothing in it matches {pattern}. Its first files are: {names}."
            )
        return members


def _within(name: str, folder: Path, pattern: str) -> list[File]:
    if ".." in Path(pattern).parts or Path(pattern).is_absolute():
        raise RedraftError(f"{name}: {pattern} points outside it.")
    return [File(f"{name}/{name_in(folder, path)}", path) for path in _expand(folder / pattern)]


def _expand(pattern: Location) -> list[Location]:
    """What exists is taken literally, so that a folder named `data [v2]` is no wildcard."""
    paths: list[Location]
    if pattern.exists():
        paths = [pattern]
    elif isinstance(pattern, Path):
        folder = next(parent for parent in pattern.parents if parent.exists())
        names = glob.glob(str(pattern.relative_to(folder)), root_dir=folder, recursive=True)
        # Excel keeps an owner file, ~$name.xlsx, beside a workbook that is open.
        paths = [folder / name for name in names if not Path(name).name.startswith("~$")]
    else:
        paths = [locate(f"{pattern.protocol}://{name}") for name in pattern.fs.glob(pattern.path)]
    return sorted((path for path in paths if path.is_file()), key=lambda path: tuple(path.parts))
