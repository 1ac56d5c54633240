"""The benchmarks' data: the user's copy of a set, the bundled one, or a generated one."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wekaecoc.arrays import Ints
from wekaecoc.reading.files import bundled

ATTRIBUTES = 16


def blobs(rows: int, classes: int, seed: int = 0) -> tuple[Ints, Ints]:
    """Integers from 0 to 15, in four overlapping clouds per class, whatever the seed."""
    centres = np.random.default_rng(classes).normal(7.5, 2, (classes, 4, ATTRIBUTES))
    rng = np.random.default_rng([seed, rows])
    y = rng.integers(classes, size=rows)
    values = rng.normal(centres[y, rng.integers(4, size=rows)], 1.3)
    return np.clip(values.round(), 0, 15).astype(np.intp), y


@dataclass(frozen=True)
class Files:
    folder: Path | None
    scratch: Path

    def has(self, name: str) -> bool:
        """Whether the real set is at hand."""
        return name in bundled() or bool(self.folder and (self.folder / f"{name}.arff").is_file())

    def named(self, name: str) -> Path:
        """Letter is not bundled, so a generated set of its shape stands in for it."""
        if self.folder and (own := self.folder / f"{name}.arff").is_file():
            return own
        return self.generated(20_000, 26) if name == "letter" else bundled()[name]

    def generated(self, rows: int, classes: int, suffix: str = "arff") -> Path:
        names = [f"x{n}" for n in range(ATTRIBUTES)]
        header = ",".join([*names, "class"])
        if suffix == "arff":
            lines = ["@relation generated", *(f"@attribute {name} numeric" for name in names)]
            lines += [f"@attribute class {{{','.join(map(str, range(classes)))}}}", "@data"]
            header = "\n".join(lines)
        path = self.scratch / f"generated-{rows}x{classes}.{suffix}"
        np.savetxt(
            path, np.column_stack(blobs(rows, classes)), "%d", ",", header=header, comments=""
        )
        return path

    def varied(self, name: str, times: int = 1, missing: float = 0, weighted: bool = False) -> Path:
        """A named set of dense rows, made larger or less clean.

        Parameters
        ----------
        name : str
            The set, whose class is its last attribute.
        times : int, default 1
            How many times as many rows to make. Each added row copies one of the set, and takes
            about a third of its values from other rows of that class.
        missing : float, default 0
            The share of values to take out, the class apart.
        weighted : bool, default False
            Whether to give each row a weight between 0.5 and 1.5.

        Returns
        -------
        Path
            An ARFF file.
        """
        header, body = re.split(r"(?im)^@data\s*$", self.named(name).read_text("utf-8"))
        lines = [line for line in body.splitlines() if line.strip() and not line.startswith("%")]
        original = np.array([line.split(",") for line in lines])  # rows, attributes
        rng, cells = np.random.default_rng(0), np.tile(original, (times, 1))
        added = cells[len(original) :]
        for label in np.unique(original[:, -1]):
            same = original[original[:, -1] == label]
            rows, columns = np.nonzero((added[:, -1:] == label) & (rng.random(added.shape) < 1 / 3))
            added[rows, columns] = same[rng.integers(len(same), size=len(rows)), columns]
        cells[:, :-1][rng.random(cells[:, :-1].shape) < missing] = "?"
        lines = [",".join(row) for row in cells.tolist()]
        if weighted:
            lines = [f"{line},{{{rng.uniform(0.5, 1.5):.3f}}}" for line in lines]
        changes = [f"x{times}"] * (times > 1) + ["missing"] * (missing > 0) + ["weights"] * weighted
        path = self.scratch / f"{'-'.join([name, *changes])}.arff"
        path.write_text("\n".join([header, "@data", *lines, ""]), "utf-8")
        return path

    def text(self, rows: int, words: int, classes: int, giveaway: bool = False) -> Path:
        """Sparse word counts, with about 1% of the words in each row.

        Parameters
        ----------
        rows, words, classes : int
            The size. Each class draws a tenth of a row's words from a hundred of its own.
        giveaway : bool, default False
            Whether the first words name the class. A tree then needs very few nodes.

        Returns
        -------
        Path
            A sparse ARFF file.
        """
        rng, length = np.random.default_rng(0), words // 100
        own_words = rng.integers(classes, words, size=(classes, 100))
        path = self.scratch / f"text-{rows}x{words}.arff"
        with path.open("w", encoding="utf-8") as file:
            file.write("@relation text\n")
            file.writelines(f"@attribute w{word} numeric\n" for word in range(words))
            file.write(f"@attribute class {{{','.join(map(str, range(classes)))}}}\n@data\n")
            for label in rng.integers(classes, size=rows).tolist():
                drawn = rng.integers(classes, words, size=length)
                drawn[: length // 10] = rng.choice(own_words[label], length // 10)
                used, counts = np.unique([label] * giveaway + drawn.tolist(), return_counts=True)
                values = ",".join(map("{} {}".format, used.tolist(), counts.tolist()))
                file.write(f"{{{values},{words} {label}}}\n")
        return path
