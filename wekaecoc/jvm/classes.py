"""Naming a classifier or a filter as `weka.Run` does, in WEKA, on CLASSPATH or in a package.

WEKA's packages are loaded only when a name or its options call for them.
"""

import difflib
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wekaecoc.errors import InputError, argument
from wekaecoc.jvm.bridge import Java, install_hint, java, java_errors
from wekaecoc.jvm.launch import weka_jars


@dataclass(frozen=True)
class Kind:
    """A family of WEKA's classes that users name.

    Attributes
    ----------
    noun : str
        What messages call a member.
    base : str
        The class or interface that every member extends.
    pattern : str
        A regular expression for the full names of the members that WEKA itself offers.
    """

    noun: str
    base: str
    pattern: str


CLASSIFIER = Kind(
    "learner",
    "weka.classifiers.Classifier",
    r"weka\.classifiers\.(bayes|functions|lazy|meta|misc|rules|trees)\.\w+",
)
FILTER = Kind("filter", "weka.filters.Filter", r"weka\.filters\.(\w+\.\w+\.)?\w+")

J48 = "weka.classifiers.trees.J48"
_OURS = {CLASSIFIER: ["wekaecoc.ModestAdaBoost", "weka.classifiers.meta.QuickECOC"]}


def _classes() -> Java:
    return java("wekaecoc.bridge.Classes")


def load_packages() -> None:
    """Load the packages that are installed in WEKA_HOME, once, without using the network."""
    with java_errors():
        _classes().loadPackages()


def installed_packages() -> list[str]:
    """The names of the packages in WEKA_HOME, loaded or not."""
    return sorted(str(folder.getName()) for folder in _classes().installedPackages())


@cache
def _offered(kind: Kind) -> list[str]:
    """The full names of WEKA's and our classes that may be of a kind. It loads none of them."""
    with zipfile.ZipFile(next(jar for jar in weka_jars() if jar.name == "weka.jar")) as jar:
        names = [path.removesuffix(".class").replace("/", ".") for path in jar.namelist()]
    return [*filter(re.compile(kind.pattern).fullmatch, names), *_OURS.get(kind, ())]


def _matches(name: str, kind: Kind, candidates: Sequence[str]) -> list[str]:
    """The candidates of a kind whose last parts are this name."""
    ending = "." + name.lstrip(".")
    ends_so = [str(full) for full in candidates if f".{full}".endswith(ending)]
    with java_errors(lambda why: InputError(f"cannot use the {kind.noun} {name}: {why}")):
        return [full for full in ends_so if _classes().isKindOf(full, kind.base)]


def _containing(name: str) -> list[str]:
    with java_errors():
        return [str(full) for full in _classes().containing(name.lstrip("."))]


def _unknown(name: str, kind: Kind) -> InputError:
    if hint := install_hint(name):
        return InputError(f"unknown {kind.noun} '{name}'; {hint}")
    usable = [full for full in _offered(kind) if _classes().isKindOf(full, kind.base)]
    by_last_part = {full.rpartition(".")[2]: full for full in usable}
    in_capitals = {short.upper(): full for short, full in by_last_part.items()}
    near = difflib.get_close_matches(name.rpartition(".")[2].upper(), in_capitals, 1)
    guess = f" (did you mean {in_capitals[near[0]]}?)" if near else ""
    choices = ", ".join(sorted(by_last_part))
    return InputError(f"unknown {kind.noun} '{name}'{guess}; choose from {choices}")


def _full_name(name: str, kind: Kind) -> str:
    if kind == CLASSIFIER and name in ("J48", J48):  # The default needs no list of WEKA's jar.
        return J48
    found = _matches(name, kind, [name]) if name.startswith("weka.") else []
    found = found or _matches(name, kind, _offered(kind))
    if not found:
        load_packages()
        found = _matches(name, kind, [name]) or _matches(name, kind, _containing(name))
    if not found:
        raise _unknown(name, kind)
    if len(found) > 1:
        raise InputError(f"the {kind.noun} '{name}' could be {' or '.join(found)}; say which")
    return found[0]


def option_words(options: Sequence[str]) -> list[str]:
    r"""Each option, and each word of the options that are nested inside it, at any depth.

    Examples
    --------
    >>> option_words(["-F", 'Remove -R "1, 2"'])
    ['-F', 'Remove -R "1, 2"', 'Remove', '-R', '1, 2', '1,', '2']
    """
    return [str(word) for word in _classes().optionWords(list(options))]


def is_file(word: str | Path) -> bool:
    """Whether an option's value is the path of a file. Any text may be asked about."""
    try:
        return Path(word).is_file()
    except OSError:  # Too long for a path, for one.
        return False


def is_folder(word: str) -> bool:
    """Whether an option's value is the path of a folder. Any text may be asked about."""
    try:
        return bool(word) and Path(word).is_dir()
    except OSError:
        return False


def _may_use_packages_unnamed(options: Sequence[str]) -> bool:
    """Whether an object may reach for a package's classes that its options do not name.

    A file may hold a serialized model, and the Snowball stemmer silently does nothing while its
    package is not loaded.
    """
    words = option_words(options)
    return any(is_file(word) or word.endswith("SnowballStemmer") for word in words)


def _made(class_name: str, options: Sequence[str]) -> Java:
    return _classes().create(_classes().find(class_name), list(options))


def _is_settled(class_name: str, options: Sequence[str]) -> bool:
    """Whether the options work, and would mean the same with the packages loaded."""
    try:
        made = _made(class_name, options)
    except java("java.lang.Throwable"):
        return False
    # WEKA takes a nested `Stump` for DecisionStump, though a package may have one of that name.
    nested = [str(one.getName()) for one in _classes().namedBy(made)]
    partial = [word for word in option_words(options) if word[:1].isupper()]
    guessed = any(re.search(rf"\w{re.escape(word)}$", full) for word in partial for full in nested)
    return not guessed and not _may_use_packages_unnamed(options)


@cache
def resolve(kind: Kind, name: str, options: tuple[str, ...] = ()) -> str:
    """Find a class, and load WEKA's packages if it or its options need them.

    Parameters
    ----------
    kind : Kind
        `CLASSIFIER` or `FILTER`.
    name : str
        A full name, or its last parts: `J48`, `.J48`, `trees.J48`. WEKA's own classes come first.
    options : tuple of str
        The options that it will be given, which may name further classes.

    Returns
    -------
    str
        The full name.

    Raises
    ------
    InputError
        If no class of that kind has the name, if several do, or if this Java cannot load it.

    Examples
    --------
    >>> resolve(CLASSIFIER, "lazy.IBk")
    'weka.classifiers.lazy.IBk'
    >>> resolve(FILTER, "supervised.attribute.Discretize")
    'weka.filters.supervised.attribute.Discretize'
    """
    class_name = _full_name(name, kind)
    if options and installed_packages() and not _is_settled(class_name, options):
        load_packages()
    return class_name


def create(kind: Kind, name: str, options: Sequence[str] = ()) -> Java:
    """Make a new, untrained classifier or filter.

    Parameters
    ----------
    kind, name, options
        As for `resolve`.

    Returns
    -------
    Java object
        An instance of the class, with its options set.

    Raises
    ------
    InputError
        As for `resolve`, or if the class refuses its options.

    Examples
    --------
    >>> list(create(FILTER, "Remove", ["-R", "1"]).getOptions())
    ['-R', '1']
    """
    class_name = resolve(kind, name, tuple(options))
    short = class_name.rpartition(".")[2]
    with java_errors(lambda why: InputError(f"{short} refuses its options: {why}")):
        return _made(class_name, options)


NOTHING = "none"
"""As a pattern of classes to trust, it refuses a model that holds any serialized object."""


def trusted_patterns(patterns: str | Iterable[str]) -> list[str]:
    """The classes that a user lets a model hold, as a list that is checked.

    Parameters
    ----------
    patterns : str or iterable of str
        Full names of classes. `net.example.*` is every class of a package, `net.example.**`
        adds its subpackages, and `*` is every class.

    Raises
    ------
    InputError
        If a pattern is none of these.
    """
    listed = [patterns] if isinstance(patterns, str) else list(patterns)
    for pattern in listed:
        if not re.fullmatch(r"\*|[\w$]+(\.[\w$]+)*(\.\*\*?)?", str(pattern)):
            raise InputError(
                f"cannot read {argument('trust', pattern)}; give a class, such as java.net.URI, "
                "or a package, such as java.net.*"
            )
    return listed


@contextmanager
def trusting(patterns: Iterable[str]) -> Iterator[None]:
    """Lets the models that this thread reads hold more than the standard and installed classes."""
    model_classes = java("wekaecoc.bridge.ModelClasses")
    before = model_classes.trust(";".join(patterns))
    try:
        yield
    finally:
        model_classes.trust(before)
