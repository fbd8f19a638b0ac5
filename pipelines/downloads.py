"""Fetching inputs from the web and from the Hugging Face Hub, once."""

import logging
import re
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from redraft.corpora.digests import digest
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import cache_folder
from redraft.corpora.progress import Progress

HUB = "hf://datasets/"
_ON_HUB = re.compile(rf"({HUB}([^/@]+/[^/@]+)(?:@([^/]+))?)/(.+)")
_REVISIONS = {"~parquet": "refs/convert/parquet"}  # where the Hub keeps its own conversion of any data set


def download(url: str, progress: Progress) -> Path:
    import pooch

    name = PurePosixPath(unquote(urlsplit(url).path)).name.replace("\\", "_").lstrip(".") or "download"
    folder = cache_folder() / "downloads" / digest(url)
    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(progressbar=_Bar(f"download {name} (kB)", progress), chunk_size=1 << 18)
    try:
        path = Path(pooch.retrieve(url, None, name, folder, downloader=downloader))
    except OSError as error:  # which those of `requests` are
        raise RedraftError(
            f"{url}: the download failed: {error}. Try again, or fetch it yourself and give its path in the recipe."
        ) from error
    with path.open("rb") as file:
        is_page = file.read(200).lstrip().lower().startswith((b"<!doctype html", b"<html"))
    if is_page:
        path.unlink()
        raise RedraftError(
            f"{url}: this is a web page, perhaps to log in, and not the file. Give the file's own address."
        )
    return path


def from_hub(pattern: str) -> tuple[str, Path, str]:
    """Fetch the files that match. Returns the data set's own address, its local folder, and the pattern within it."""
    from huggingface_hub import snapshot_download

    if not (match := _ON_HUB.fullmatch(pattern)):
        raise RedraftError(
            f"{pattern}: expected {HUB}OWNER/NAME/FILES, with @REVISION after NAME if need be."
        )
    address, name, revision, files = match.groups()
    wanted = [files, files.replace("**/", "")]  # to the Hub, `**/` is at least one folder
    try:
        revision = revision and _REVISIONS.get(revision, unquote(revision))
        folder = snapshot_download(name, repo_type="dataset", revision=revision, allow_patterns=wanted)
    except Exception as error:  # the Hub's client raises errors of several unrelated kinds
        raise RedraftError(f"{pattern}: the Hugging Face Hub did not give it: {error!s:.300}") from error
    return address, Path(folder), files


class _Bar:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, job: str, progress: Progress) -> None:
        self._job, self._progress, self._done, self.total = job, progress, 0, 0

    def update(self, count: int) -> None:
        self._done += count
        self._progress(self._job, min(self._done, self.total or self._done) >> 10, self.total >> 10)

    def reset(self, *_: Any) -> None:
        self._done = 0

    close = reset
