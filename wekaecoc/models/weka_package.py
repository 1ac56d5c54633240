"""The WEKA package: this project's classifiers, for WEKA's own tools."""

import io
import os
import zipfile
from importlib.metadata import version

from wekaecoc.errors import require, user_path
from wekaecoc.jvm.launch import JAR
from wekaecoc.reporting.files import check_writable, write_whole

_DESCRIPTION = """\
PackageName=wekaecoc
Version={version}
Title=QuickECOC and Modest AdaBoost
Category=Classification, Ensemble learning
Author=The wekaecoc developers
Maintainer=The wekaecoc developers
License=GPL 3.0 or later
Description=Error-correcting output codes with decoding that stops early \\
  (weka.classifiers.meta.QuickECOC), and Modest AdaBoost for two classes \\
  (wekaecoc.ModestAdaBoost). It needs Java 11 or later.
Depends=weka (>=3.8.6)
JVMVersion=>10
"""

_CHOOSER = "weka.classifiers.Classifier=wekaecoc.ModestAdaBoost\n"
"""By itself, WEKA's chooser lists only the classifiers under `weka.classifiers`."""


def write_weka_package(path: "str | os.PathLike[str]") -> None:
    """Write a WEKA package that adds QuickECOC and Modest AdaBoost to WEKA's own tools.

    The package needs no Python. WEKA's package manager installs it from the file.

    Parameters
    ----------
    path : str or path
        The file to write. Its name must end in `.zip`, as the package manager demands.

    Raises
    ------
    InputError
        If the name ends otherwise, or the file cannot be written.

    Examples
    --------
    >>> import tempfile, zipfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     wekaecoc.write_weka_package(f"{folder}/wekaecoc.zip")
    ...     with zipfile.ZipFile(f"{folder}/wekaecoc.zip") as package:
    ...         package.namelist()
    ['Description.props', 'PluginManager.props', 'wekaecoc.jar']
    """
    path = user_path(path)
    check_writable(path)
    require(
        path.suffix.lower() == ".zip",
        f"WEKA installs a package only from a file whose name ends in .zip, unlike {path}",
    )
    parts: dict[str, str | bytes] = {
        "Description.props": _DESCRIPTION.format(version=version("wekaecoc")),
        "PluginManager.props": _CHOOSER,
        "wekaecoc.jar": JAR.read_bytes(),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as package:
        for name, part in parts.items():
            package.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    write_whole(path, packed.getvalue())
