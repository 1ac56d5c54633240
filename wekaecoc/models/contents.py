"""What a model holds, as values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from wekaecoc.data.dataset import Dataset
from wekaecoc.data.rows import Rows
from wekaecoc.errors import InputError, argument
from wekaecoc.jvm.filters import FittedFilter
from wekaecoc.jvm.rows import WekaRows
from wekaecoc.learners.ensemble import Ensemble
from wekaecoc.learners.viewed import ViewedEnsemble
from wekaecoc.models.check import check_entry
from wekaecoc.training.filtering import FilteredDichotomizers
from wekaecoc.training.fitted import FittedScheme


@dataclass(frozen=True, eq=False)
class Contents:
    """A fitted scheme with its training header, and what checks it after loading."""

    header: Dataset
    fitted: FittedScheme
    settings: Mapping[str, Any]
    """How it was made, for the record."""
    versions: Mapping[str, str]

    @cached_property
    def check(self) -> dict[str, Any]:
        """Made-up rows with their outputs. Those of a loaded file are never carried on."""
        return check_entry(self.header, self.fitted)

    @property
    def filter(self) -> FittedFilter | None:
        """What rows go through on their way to the ensemble."""
        found = self.fitted.dichotomizers
        return (
            cast(FittedFilter, found.filter) if isinstance(found, FilteredDichotomizers) else None
        )

    @property
    def ensemble(self) -> Ensemble:
        """The dichotomizers behind any filter."""
        found = self.fitted.dichotomizers
        return cast(Ensemble, found.trained if isinstance(found, FilteredDichotomizers) else found)

    def view(self, column: int) -> list[str]:
        """The lines that describe a column's view, by the attributes that any filter gives."""
        if not isinstance(ensemble := self.ensemble, ViewedEnsemble):
            raise InputError(f"the model has no views; train it with {argument('views')}")
        rows: Rows = WekaRows.whole(self.header)
        header = (self.filter.apply(rows) if self.filter else rows).data.header
        return ensemble.views.each[column // ensemble.views.columns].describe(header)
