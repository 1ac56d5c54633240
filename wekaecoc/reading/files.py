"""A data file: where it is, its format, and its bytes or text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wekaecoc.errors import InputError, argument, require, user_path
from wekaecoc.files import note_input

_PACKAGE = Path(__file__).parents[1]
MAX_EXPANDED_BYTES = 512 << 20
TABLES = ("table", "xlsx")
"""The formats whose cells are text, with no declared types."""

_BINARY = {".xlsx": "xlsx", ".xlsm": "xlsx", ".parquet": "parquet", ".pq": "parquet"}
"""The formats that are no text, by suffix."""

_SPREADSHEET = "a kind of spreadsheet", "save it as .xlsx, or its sheet as CSV"
_JSON = (
    "JSON",
    "convert it to CSV with pandas.read_json(...).to_csv(..., index=False), "
    "or, if WEKA wrote it, open it in the Explorer and save it as ARFF",
)
_OTHER_FORMATS = {
    **dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], _SPREADSHEET),
    **dict.fromkeys([".json", ".jsonl"], _JSON),
    ".xrff": ("XRFF", "open it in WEKA's Explorer and save it as ARFF"),
    ".zip": ("a zip archive", "unpack its CSV or ARFF file"),
}


def bundled() -> dict[str, Path]:
    """The files by name. They are inside the package in a wheel, and beside it in a checkout."""
    folder = _PACKAGE / "arff" if (_PACKAGE / "arff").is_dir() else _PACKAGE.parent / "arff"
    return {path.stem: path for path in sorted(folder.glob("*.arff"))}


def datasets() -> list[str]:
    """The names of the bundled data sets.

    Returns
    -------
    list of str
        The names in alphabetical order. Each serves wherever data is asked for, unless a file in
        the working folder has that very name.

    Examples
    --------
    >>> datasets()[:4]
    ['autos', 'dermatology', 'ecoli', 'glass']
    """
    return list(bundled())


def locate(source: str | Path) -> Path:
    """The file that DATA names: a path if there is one, else a bundled set."""
    path = user_path(source)
    if path.exists() and not path.is_dir():
        return path
    if isinstance(source, str) and source in bundled():
        return bundled()[source]
    require(not path.is_dir(), f"{source} is a folder; name a data file")
    raise InputError(f"no file or data set '{source}'; the bundled sets are {', '.join(bundled())}")


def kind_of(path: Path) -> str:
    """The suffix under any .gz, in lower case."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def identify(path: Path, encoding: str, *, is_table: bool) -> tuple[str, str]:
    """A file's format, by its suffix or else its content, and its text if it has any.

    The format "arff" covers KEEL. `is_table` says that an option for tables was given.
    """
    kind = kind_of(path)
    if kind in _OTHER_FORMATS:
        name, way = _OTHER_FORMATS[kind]
        raise InputError(f"{path} is {name}, which wekaecoc does not read; {way}")
    if kind in _BINARY:
        return _BINARY[kind], ""
    text = read_text(path, encoding)
    if kind == ".arff" or re.match(r"(?i)(?:[\s,]++|%.*+)*+@(relation|attribute)\s", text):
        return "arff", text
    if kind in (".libsvm", ".svm"):
        return "libsvm", text
    is_libsvm = re.match(r"(?:\s++|#.*+)*+[^\s,;|]+([ \t]+\d+:[-+.\w]+)+[ \t]*(#|\n|$)", text)
    return "libsvm" if is_libsvm and not is_table and kind not in (
        ".csv",
        ".tsv",
    ) else "table", text


def name_of(path: Path) -> str:
    """The file's name without its suffixes."""
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem


def read_bytes(path: Path) -> bytes:
    """The file's content, expanded if it is gzipped."""
    note_input(path)
    try:
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as file:
            # Seeking expands the stream without keeping it, so an oversized file costs no memory.
            require(
                file.seek(MAX_EXPANDED_BYTES + 1) <= MAX_EXPANDED_BYTES,
                f"{path} expands to more than {MAX_EXPANDED_BYTES >> 20} MB, the limit for "
                "compressed files; decompress it first",
            )
            file.seek(0)
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is not a whole gzip file; it is cut short or misnamed") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def read_by(library: str, extra: str, source: str, kind: str) -> Iterator[None]:
    """Around the call of an optional library, whose parsers raise errors of many kinds."""
    try:
        yield
    except ImportError:
        raise InputError(
            f"{source} is {kind}, which needs wekaecoc's {extra} extra: pip install -U {library}"
        ) from None
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{source} is not {kind}, or it is damaged or has a password; "
            "save it again, or as CSV with the suffix .csv"
        ) from error


def read_text(path: Path, encoding: str) -> str:
    """The text, with plain newlines and no byte-order mark."""
    content = read_bytes(path)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except LookupError:
        raise InputError(
            f"unknown {argument('encoding', encoding)}; try latin-1 or utf-16"
        ) from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{path}, line {line}: the file is not {encoding.upper()} text; "
            f"save it as UTF-8, or name its encoding with {argument('encoding')}, "
            "such as latin-1, cp1252 or utf-16"
        ) from None
    require(text and not text.isspace(), f"{path}: the file is empty")
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InputError(
            f"{path}, line {line}: a NUL character; the file is damaged, or is not text, "
            f"or needs {argument('encoding', 'utf-16-le')}"
        )
    return text
