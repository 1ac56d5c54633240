import gc
import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """The quick tests are too short for Java's optimising compiler, which would double their cost.

    The slow tests, and every process that a test starts, run with the product's own options.
    """
    if config.option.markexpr == "not slow":
        from wekaecoc.jvm import launch

        usual = launch._options
        launch._options = lambda *given: [*usual(*given), "-XX:TieredStopAtLevel=1"]


def pytest_collection_finish():
    """JPype collects Python's garbage whenever Java collects its own. Spare it the modules."""
    gc.freeze()


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def messages(self):
        from support import messages

        return messages(self.err)

    def refused(self, *words, status=2):
        """The command failed with one line, which holds these words and no Java."""
        errors = [line for line in self.messages if "warning:" not in line]
        assert (self.status, len(errors)) == (status, 1), self.err
        assert not any(leak in errors[0] for leak in ("java.", "Exception", "unexpected"))
        for word in words:
            assert word in errors[0]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    from wekaecoc.cli.process import run

    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return call
