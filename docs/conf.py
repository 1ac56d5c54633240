"""Sphinx builds these Markdown pages, and the API reference from the docstrings."""

from pygments.lexers import TextLexer
from sphinx.highlighting import lexers

project = html_title = "wekaecoc"
root_doc = "contents"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
autodoc_typehints = "none"
autodoc_member_order = "bysource"
napoleon_custom_sections = [("Attributes", "params_style")]  # So that no name links to its like.
lexers["csv"] = TextLexer()
napoleon_use_param = napoleon_use_rtype = False  # Types such as "array of shape (k, n)" are prose.
