"""Dichotomizers that live in the JVM: asking them, and storing them."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wekaecoc.arrays import Floats, Ints
from wekaecoc.codes import Code
from wekaecoc.data.rows import Rows
from wekaecoc.decoding import Outputs
from wekaecoc.errors import EcocError, InputError, require
from wekaecoc.jvm import bridge
from wekaecoc.jvm.bridge import Java, ints, java, java_errors, octets
from wekaecoc.jvm.rows import weka_rows
from wekaecoc.learners.ensemble import Ensemble, where
from wekaecoc.learners.weka.trees import TreeOutputs
from wekaecoc.training.learner import Jobs, threads_for

if TYPE_CHECKING:
    from wekaecoc.learners.weka.classifier import WekaClassifier

ENTRY = "dichotomizers.ser"


class WekaEnsemble(Ensemble):
    """Dichotomizers that live in the JVM."""

    def __init__(self, code: Code, classifier: "WekaClassifier", members: Java = None) -> None:
        super().__init__(code)
        self.classifier, self.in_order = classifier, classifier.needs_every_row()
        self._first, self._member = code.distinct
        self._members = members or java("wekaecoc.ensemble.Ensemble")(len(self._first))

    @cached_property
    def answers_rows_apart(self) -> bool:
        """Not so for IBk, which widens its ranges by every earlier row, asked about or not."""
        return self.classifier.prediction_state() == "NONE"

    @property
    def calls(self) -> int:
        """The predictions made so far, counted on the Java side."""
        return int(self._members.calls())

    def positive_label(self, column: int) -> str:
        """What a column's model calls its +1 side."""
        with java_errors():
            return str(self._members.positiveLabel(int(self._member[column])))

    def in_java(self) -> Java:
        """Java's Ensemble, whose members follow the code's distinct columns."""
        return self._members

    def describe(self, column: int) -> str:
        """A column's model as WEKA prints it."""
        with java_errors():
            return str(self._members.describe(int(self._member[column])))

    def _outputs(self, rows: Rows, jobs: Jobs) -> Outputs:
        bridge.check_usable()
        test, threads = weka_rows(rows), threads_for(jobs)
        if self._members.allTrees():
            return TreeOutputs(self._members, self._member, test, threads)
        predictor = java("wekaecoc.ensemble.Predictor")(
            self._members, self.classifier.factory(), *test.in_java(), threads
        )

        def ask(rows: Ints, columns: Ints) -> Floats:
            def failed(task: int) -> str:
                return where(self.classifier.short_name, test, self._first[batch.busy[task]])

            with java_errors():
                batch = predictor.ask(ints(rows), ints(self._member[columns]))
                bridge.finish(batch.job, failed)
                return bridge.floats_from(batch.answers).reshape(-1, 2)

        return ask

    def entries(self, *, pickled: bool) -> dict[str, Any]:
        self.wait()
        with java_errors(lambda why: EcocError(f"the learner's models cannot be saved: {why}")):
            return {ENTRY: bytes(java("wekaecoc.ensemble.Serial").writeEnsemble(self._members))}

    @classmethod
    def from_entries(
        cls, entries: Mapping[str, Any], code: Code, classifier: "WekaClassifier"
    ) -> "WekaEnsemble":
        """The reverse of `entries`."""
        with java_errors(lambda why: InputError(f"its dichotomizers cannot be loaded: {why}")):
            members = java("wekaecoc.ensemble.Serial").readEnsemble(octets(entries[ENTRY]))
        require(members.size() == len(code.distinct[0]), "its dichotomizers do not fit its code")
        return cls(code, classifier, members)
