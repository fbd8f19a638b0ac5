"""Text files with one item a line."""

from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location


def read_lines(path: Location) -> list[str]:
    """Only CR and LF end a line, so U+2028 in a text cannot put parallel files out of step."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = 1 + error.object.count(b"\n", 0, error.start)
        raise RedraftError(
            f"{path}, line {line}: not UTF-8 ({error.reason}). Save the file as UTF-8."
        ) from error
    except OSError as error:
        raise RedraftError(f"{path}: {error.strerror}.") from error
    return text.removesuffix("\n").split("\n") if text else []
