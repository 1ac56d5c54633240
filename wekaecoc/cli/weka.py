"""wekaecoc package and export"""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

import wekaecoc
from wekaecoc.cli.models import ModelFile, Trust
from wekaecoc.cli.output import Force, check_file, is_exported, is_package, note_inputs


def _instead(flag: str, name: str, carried: str) -> Any:
    return Option(flag, metavar=name, help=f"{carried}, in place of the model's own.")


def package(
    out: Annotated[
        Path, Option("-o", "--out", metavar="FILE", help="The zip file to write.")
    ] = Path("wekaecoc.zip"),
    force: Force = False,
) -> None:
    """Write a package that adds QuickECOC to WEKA's own tools.

    It holds Modest AdaBoost too, and needs no Python.

    \b
    Example:
      wekaecoc package -o wekaecoc.zip
    """
    check_file(out, is_package, force)
    wekaecoc.write_weka_package(out)
    print(f"Wrote {out}. In WEKA, install it with Tools > Package manager > File/URL.")


def export(
    model: ModelFile,
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="The .model file to write.")],
    decoder: Annotated[str | None, _instead("--decoder", "NAME", "likelihood or hamming")] = None,
    strategy: Annotated[str | None, _instead("--strategy", "SPEC", "quick or full")] = None,
    reject: Annotated[str | None, _instead("--reject", "SPEC", "none")] = None,
    probabilities: Annotated[
        bool, Option("--probabilities", help="Have it decode in full, and give probabilities.")
    ] = False,
    trust: Trust = None,
    force: Force = False,
) -> None:
    """Turn a saved model into one that WEKA opens.

    WEKA needs the package that `wekaecoc package` writes. Any code, learner and filter carry over,
    under the decoder likelihood or hamming, with no reject rule.

    \b
    Example:
      wekaecoc export glass.ecoc --reject none -o glass.model
    """
    note_inputs([model])
    check_file(out, is_exported, force)
    wekaecoc.load_model(model, trust=trust or ()).export_to_weka(
        out, decoder=decoder, strategy=strategy, reject=reject, probabilities=probabilities
    )
    print(f"Wrote {out}. With the package installed: java weka.Run .QuickECOC -l {out} -T DATA")
