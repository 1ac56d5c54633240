"""Error-correcting output codes over WEKA's learners, with QuickECOC and reject rules.

The names in `__all__`, and `wekaecoc.sklearn.ECOCClassifier`, are the public interface. They are
listed in `__init__.pyi`, and each is imported on first use, so the command line starts at once.
"""

import sys as _sys

if "jpype" in _sys.modules:  # This may be a forked child, where any other import could hang.
    from wekaecoc.jvm import forks as _forks  # noqa: F401

import lazy_loader

from wekaecoc.past import modules as _old_modules

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
_old_modules.install()
