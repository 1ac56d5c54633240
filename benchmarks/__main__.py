"""Prints the tables of benchmarks. NAME runs bench_NAME.py, and NAME.PART one of its PARTS."""

import argparse
import importlib
import os
import tempfile
import warnings
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command line does, before NumPy loads.

NAMES = sorted(path.stem[len("bench_") :] for path in Path(__file__).parent.glob("bench_*.py"))


def main() -> None:
    import wekaecoc
    from benchmarks.data import Files

    parser = argparse.ArgumentParser("benchmarks")
    parser.add_argument("names", nargs="+", metavar="NAME[.PART]", help=", ".join(NAMES))
    parser.add_argument("--data", type=Path, help="a folder of NAME.arff files to prefer")
    given = parser.parse_args()
    warnings.simplefilter("ignore", wekaecoc.DataWarning)
    for name, _, wanted in (word.partition(".") for word in given.names):
        if name not in NAMES:
            parser.error(f"no benchmark {name}; choose from {', '.join(NAMES)}")
        module = importlib.import_module(f"benchmarks.bench_{name}")
        parts = {part.__name__: part for part in module.PARTS}
        if wanted and wanted not in parts:
            parser.error(f"{name} has no part {wanted}; choose from {', '.join(parts)}")
        for part in [parts[wanted]] if wanted else parts.values():
            with tempfile.TemporaryDirectory() as scratch:
                for table in part(Files(given.data, Path(scratch))):
                    print(table.text(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
