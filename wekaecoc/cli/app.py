"""The commands, gathered."""

import typer

from wekaecoc.cli import about, code, compare, curve, evaluate, models, replicate
from wekaecoc.cli.options import spread

app = typer.Typer(
    help="Error-correcting output codes over WEKA's learners, with QuickECOC and reject rules."
    "\n\nExample: wekaecoc evaluate glass\n\nAdd --debug to any command to see a traceback.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    evaluate.evaluate,
    compare.compare,
    curve.curve,
    models.train,
    models.predict,
    models.show,
    replicate.replicate,
    code.code,
    about.datasets,
    about.about,
):
    app.command()(spread(command))
