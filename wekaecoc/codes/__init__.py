"""Code matrices. A coder is registered by importing its module here."""

from wekaecoc.codes import classic, constructed, designed, file, random
from wekaecoc.codes.code import Code
from wekaecoc.codes.coder import MAX_COLUMNS, Coder, make_code

__all__ = ["MAX_COLUMNS", "Code", "Coder", "make_code"]
__all__ += ["classic", "constructed", "designed", "file", "random"]
