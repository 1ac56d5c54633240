"""Builds the classes in data/classes as a user would: into jars, or into an installed package."""

import shutil
import zipfile

import pytest
from support import DATA, spawn

from wekaecoc.jvm.launch import weka_class_path

DESCRIPTION = """PackageName=example
Version=1.0.0
Date=2024-01-01
Title=Classes for tests
Category=Classification
Author=none
Maintainer=none
License=GPL 3
Description=Classes for tests
PackageURL=file:example.zip
Depends=weka (>=3.8.0)
"""


def compiled(folder, *, swap=False):
    """A folder of classes. With `swap`, the helper class swaps Tree's two probabilities."""
    if not shutil.which("javac"):
        pytest.skip("needs javac")
    sources = shutil.copytree(DATA / "classes", folder / "sources")
    helper = sources / "Tilt.java"
    helper.write_text(helper.read_text().replace("SWAP = false", f"SWAP = {str(swap).lower()}"))
    ran = spawn("javac", "-cp", weka_class_path(), "-d", folder / "classes", *sources.iterdir())
    assert ran.returncode == 0, ran.stderr
    return folder / "classes"


def write_jar(path, classes, root):
    """The classes whose Java package starts with `root`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as jar:
        for file in sorted((classes / root).rglob("*.class")):
            jar.write(file, file.relative_to(classes))


def install(classes, home):
    """Installs the package "example", with its helper class under lib/, by WEKA's own manager."""
    content = home.with_name(f"{home.name}-content")
    write_jar(content / "example.jar", classes, "net")
    write_jar(content / "lib" / "helper.jar", classes, "org")
    (content / "Description.props").write_text(DESCRIPTION)
    archive = shutil.make_archive(str(content), "zip", content)
    home.mkdir()
    manager = ["-Dweka.packageManager.offline=true", "weka.core.WekaPackageManager", "-offline"]
    ran = spawn(
        "java", "-cp", weka_class_path(), *manager, "-install-package", archive, WEKA_HOME=str(home)
    )
    assert (home / "packages" / "example" / "example.jar").exists(), ran.stdout + ran.stderr
    return home
