"""The versions that a result depends on."""

import os
import platform
from functools import cache
from importlib.metadata import version

from wekaecoc.jvm.bridge import JAR, java, weka_jars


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
    """The versions of this package, WEKA, Java, Python and the bridge."""
    return dict(_versions())


def class_path() -> str:
    """What `java -cp` needs to run WEKA with this package's classifiers."""
    return os.pathsep.join(map(str, [*weka_jars(), JAR]))
