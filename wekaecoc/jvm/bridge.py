"""Crossing into the JVM: its classes, arrays, exceptions and background jobs."""

import csv
import platform
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

import jpype
import numpy as np
from numpy.typing import ArrayLike

from wekaecoc.arrays import Floats, Ints
from wekaecoc.errors import EcocError, LearnerError, argument
from wekaecoc.jvm import forks
from wekaecoc.jvm.launch import JAR, STOPPED, heap_setting, launch, weka_jars

Java = Any
"""A Java object, which has no static type."""

_kept: list[Java] = []
"""Empty until the JVM is ready."""


def is_usable() -> bool:
    """Whether Java can be called, or started: not after a fork, nor once it has been stopped."""
    return not forks.has_forked and (not _kept or bool(jpype.isJVMStarted()))


def check_usable() -> None:
    """Refuse to go on where a call to Java would hang or crash.

    Raises
    ------
    EcocError
        In a process that was forked after the JVM started, or once the JVM has been stopped.
    """
    if not is_usable():
        raise EcocError(forks.FORKED if forks.has_forked else STOPPED)


def _start() -> None:
    with forks.starting:
        if _kept:
            return
        if not JAR.exists():
            raise EcocError(f"{JAR} is missing; install wekaecoc with pip, which builds it")
        if jpype.isJVMStarted():
            for jar in [*weka_jars(), JAR]:
                jpype.addClassPath(jar)
        else:
            launch()
        jpype.JClass("wekaecoc.bridge.Chatter").install()
        # WEKA's matrix library warns that it has no native code. Java holds loggers weakly.
        logger = jpype.JClass("java.util.logging.Logger").getLogger("com.github.fommil")
        logger.setLevel(jpype.JClass("java.util.logging.Level").OFF)
        # JPype needs room in the heap to wrap a class, and ends the process if it cannot wrap an
        # exception's. So the classes that report a full heap are wrapped while there is room.
        jpype.JClass("java.lang.OutOfMemoryError")
        jpype.JClass("java.lang.Runtime")
        _kept.append(logger)


@cache
def _class(name: str) -> Java:
    _start()
    return jpype.JClass(name)


def java(name: str) -> Java:
    """A Java class, by its full name. The first starts the JVM, or joins the one that is running.

    Raises
    ------
    EcocError
        If Java cannot start, or as for `check_usable`.

    Examples
    --------
    >>> print(java("java.lang.Math").max(2, 3))
    3
    """
    check_usable()
    return _class(name)


@cache
def _array_type(kind: Java, dimensions: int) -> Java:
    return jpype.JArray(kind, dimensions)


def _array(kind: Java, dimensions: int = 1) -> Java:
    check_usable()
    return _array_type(kind, dimensions)


def ints(values: ArrayLike) -> Java:
    """A Java `int[]` of these values, which must fit in 32 bits."""
    return _array(jpype.JInt)(np.ascontiguousarray(values, np.int32))


def int_rows(rows: list[Ints]) -> Java:
    """A Java `int[][]` of these rows, which may differ in length."""
    return _array(jpype.JInt, 2)([ints(row) for row in rows])


def doubles(values: ArrayLike) -> Java:
    """A Java `double[]` of these values, row after row."""
    return _array(jpype.JDouble)(np.ascontiguousarray(values, float).ravel())


def octets(data: bytes) -> Java:
    """A Java `byte[]` of these bytes."""
    return _array(jpype.JByte)(np.frombuffer(data, np.int8))


def floats_from(array: Java) -> Floats:
    """A copy of a Java array of numbers, as floats."""
    return np.array(memoryview(array), float)


def ints_from(array: Java) -> Ints:
    """A copy of a Java array of integers."""
    return np.array(memoryview(array), np.intp)


def _causes(thrown: Java) -> Iterator[Java]:
    while thrown is not None:
        yield thrown
        thrown = thrown.getCause()


def install_hint(name: str) -> str:
    """How to install the WEKA package that is known to supply a class, or "" if none is.

    Examples
    --------
    >>> install_hint("SMOTE").partition(";")[0]
    'it comes with the WEKA package SMOTE'
    """
    listed = weka_jars()[0].with_name("pkg_suggestions.csv").read_text("utf-8").splitlines()
    ending = "." + name.lstrip(".")
    suppliers = [package for package, full in csv.reader(listed) if f".{full}".endswith(ending)]
    if not suppliers:
        return ""
    return (
        f"it comes with the WEKA package {suppliers[0]}; install that with "
        f'java -cp "$(wekaecoc about --classpath)" weka.core.WekaPackageManager '
        f"-install-package {suppliers[0]}"
    )


def _reason(thrown: Java) -> str:
    """What a Java exception says, on one line, in plainer words where those are known."""
    kind = str(thrown.getClass().getSimpleName())
    message = " ".join(str(thrown.getMessage() or kind).split())
    if kind == "UntrustedClassException":
        return (
            f"it holds a {message}, which a model may not; "
            f"if you trust the file, allow that with {argument('trust', message)}"
        )
    if kind in ("ClassNotFoundException", "NoClassDefFoundError") and (
        missing := re.search(r"(?:^|find class:? '?)([\w./$]+)'?$", message)
    ):
        name = missing[1].replace("/", ".")
        hint = install_hint(name) or "install its WEKA package, or put its jar on CLASSPATH"
        return f"the class {name} was not found; {hint}"
    if kind == "UnsupportedClassVersionError" and (
        newer := re.match(r"(\S+) .*?class file version (\d+)", message)
    ):
        needed = int(newer[2]) - 44  # Java 11 writes class files of version 55.
        running = java("java.lang.System").getProperty("java.specification.version")
        return (
            f"{newer[1].replace('/', '.')} was built for Java {needed}, and this is Java "
            f"{running}; set JAVA_HOME to a newer Java"
        )
    if message == "Model selection method not implemented":
        return "this WEKA's reduced-error pruning (-R) fails on any rows; leave -R out"
    if several := re.match(r"More than one possibility matched '(.+?)': (.*)", message):
        return f"'{several[1]}' could be {' or '.join(several[2].split())}; give the full name"
    return message


def translated(thrown: Java, make_error: Callable[[str], EcocError]) -> EcocError:
    """One of this package's errors, with the Java exception's own message on one line."""
    causes = list(_causes(thrown))
    if any(isinstance(cause, java("java.lang.OutOfMemoryError")) for cause in causes):
        limit = java("java.lang.Runtime").getRuntime().maxMemory() >> 20
        return EcocError(
            f"Java ran out of its {limit} MB of memory; "
            f"allow more, as with {heap_setting(f'{limit // 512 + 1}g')}"
        )
    return make_error(_reason(causes[-1]))


@contextmanager
def java_errors(make_error: Callable[[str], EcocError] = EcocError) -> Iterator[None]:
    """Turn a Java exception into the error that `make_error` makes of its one-line message."""
    check_usable()
    try:
        yield
    except jpype.JException as thrown:
        raise translated(thrown, make_error) from thrown


def wait(job: Java, where: Callable[[int], str]) -> Iterator[None]:
    """Yields at once, now and then while a job runs, and once after. Leaving early cancels it.

    `where` names a failed task.
    """
    ended = False
    try:
        yield
        while not ended:
            ended = job.ended(200)
            yield
    finally:
        if not ended:
            job.cancel()
    if (failure := job.failure()) is not None:
        place = where(int(job.failedTask()))
        raise translated(failure, lambda message: LearnerError(f"{place}: {message}")) from failure


def finish(job: Java, where: Callable[[int], str]) -> None:
    """Returns once a job has ended, or raises its failure. See `wait`."""
    for _ in wait(job, where):
        pass


def results(job: Java, where: Callable[[int], str]) -> Iterator[tuple[Ints, Floats]]:
    """At each of `wait`'s turns, the tasks that have finished and their results, end to end."""
    for _ in wait(job, where):
        with java_errors():
            tasks = job.drain()
            finished = ints_from(tasks), floats_from(job.take(tasks))
        yield finished


@cache
def python_versions() -> Mapping[str, str]:
    """Those of `about` that matter where no Java runs."""
    python = platform.python_version()
    return {"wekaecoc": version("wekaecoc"), "python": python, "numpy": np.__version__}


@cache
def _versions() -> dict[str, str]:
    return {
        "wekaecoc": version("wekaecoc"),
        "weka": str(java("weka.core.Version").VERSION),
        "java": str(java("java.lang.System").getProperty("java.version")),
        "python": platform.python_version(),
        **{name: version(name) for name in ("python-weka-wrapper3", "jpype1", "numpy")},
    }


def about() -> dict[str, str]:
    """The versions that a result depends on, to publish beside it. It starts Java.

    Returns
    -------
    dict of str to str
        The version of each of "wekaecoc", "weka", "java", "python", "python-weka-wrapper3",
        "jpype1" and "numpy".

    Raises
    ------
    EcocError
        If Java is not found, or cannot start.

    Examples
    --------
    >>> wekaecoc.about()["weka"]
    '3.9.7'
    """
    return dict(_versions())
