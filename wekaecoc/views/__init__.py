"""Views: the features that a column sees, so that the columns of a code err apart."""

from wekaecoc.views import oblique
from wekaecoc.views.view import View
from wekaecoc.views.viewer import Viewer, Views

__all__ = ["View", "Viewer", "Views", "oblique"]
