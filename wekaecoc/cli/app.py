"""The commands, gathered."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from wekaecoc.cli import about, code, compare, curve, diagnose, evaluate, models, replicate, weka
from wekaecoc.cli.help import write_options
from wekaecoc.cli.options import spread
from wekaecoc.cli.weka_options import check_command, translated


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        check_command(args)
        return super().parse_args(ctx, ["--help"] if args == ["-help"] else args)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = {
            flag: not getattr(parameter, "is_flag", False)
            for parameter in self.get_params(ctx)
            for flag in parameter.opts
            if flag.startswith("-")
        }
        return super().parse_args(ctx, translated(str(self.name), args, flags))

    def format_options(self, ctx: Any, formatter: Any) -> None:
        write_options(self.get_params(ctx), ctx, formatter)


app = typer.Typer(
    cls=_Commands,
    help="Error-correcting output codes over WEKA's learners, with QuickECOC and reject rules."
    "\n\nExample: wekaecoc evaluate glass\n\nAdd --debug to any command to see a traceback.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"wekaecoc {version('wekaecoc')}")
        raise typer.Exit


_VERSION = typer.Option(
    "--version", help="Print the version and exit.", callback=_print_version, is_eager=True
)


@app.callback()
def _before_any_command(version: Annotated[bool, _VERSION] = False) -> None:
    pass


for command in (
    evaluate.evaluate,
    compare.compare,
    curve.curve,
    diagnose.diagnose,
    models.train,
    models.predict,
    models.show,
    weka.package,
    weka.export,
    replicate.replicate,
    code.code,
    about.methods,
    about.datasets,
    about.about,
):
    has_no_scheme = command in (weka.package, replicate.replicate, about.datasets, about.about)
    app.command(cls=_Command)(spread(command, imports=not has_no_scheme))

commands = typer.main.get_command(app)
