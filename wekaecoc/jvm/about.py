"""The versions that a result depends on."""

import os
import platform
from functools import cache
from importlib.metadata import version

from wekaecoc.jvm.bridge import java
from wekaecoc.jvm.launch import JAR, weka_jars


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


def class_path() -> str:
    """What `java -cp` needs to run WEKA with this package's classifiers."""
    return os.pathsep.join(map(str, [*weka_jars(), JAR]))
