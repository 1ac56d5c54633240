"""The commands, gathered, and the layout of their --help."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from wekaecoc.cli import compare, evaluate, models, reference
from wekaecoc.cli.options import SECTIONS
from wekaecoc.cli.weka_options import check_command, translated

_TO_BEGIN = "preset", "code", "decoder", "learner", "target", "test", "folds", "out", "predictions"
"""The few flags that a first run needs. They are listed ahead of the sections."""
_TO_TRY = {
    "codes": ("exhaustive", "ovo", "ova", "dense", "random"),
    "decoders": ("likelihood", "hamming", "bradley-terry", "loss-weighted", "weka-sum"),
    "rules": ("confidence", "risk", "cost", "external", "cascade"),
    "metrics": ("accuracy", "balanced-accuracy", "macro-f1", "kappa", "log-loss"),
}
"""The members of the large families that the help names. `wekaecoc methods` has the rest."""
_FEW = 8
"""A command with no more options than this lists them plainly."""


def _in_help(word: str, family: Any) -> str:
    """How to write the members of a family that a newcomer needs, and any that the user defined."""
    own = [name for name, kind in family.members.items() if kind is not family.built_in.get(name)]
    names = dict.fromkeys([*_TO_TRY.get(word, family.members), *own])
    listed = ", ".join(family.members[name].usage() for name in names)
    return f"{listed} and others" if word in _TO_TRY else listed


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
        """Writes the options in sections. The registries load only if some help names one."""
        records = {
            p.name: record for p in self.get_params(ctx) if (record := p.get_help_record(ctx))
        }
        if lists_members := any("{" in text for _, text in records.values()):
            from wekaecoc.training.scheme import PRESETS

            choices = {word: _in_help(word, one) for word, one in reference.families().items()}
            choices["presets"] = ", ".join(PRESETS)
            records = {
                name: (usage, text.format(**choices)) for name, (usage, text) in records.items()
            }
        arguments = [p.name for p in self.params if p.param_type_name == "argument"]
        sections = {"Arguments": [records.pop(name) for name in arguments], "Options": []}
        if len(records) > _FEW:
            running = [*SECTIONS["Running"], "help"]
            for title, names in {"To begin": _TO_BEGIN, **SECTIONS, "Running": running}.items():
                sections[title] = [records.pop(name) for name in names if name in records]
        sections["Options"] = list(records.values())
        for title, section in sections.items():
            if section:
                with formatter.section(title):
                    formatter.write_dl(section)
        if lists_members:
            formatter.write_paragraph()
            formatter.write_text("`wekaecoc methods` lists every code, decoder, rule and metric.")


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
    evaluate.curve,
    evaluate.diagnose,
    models.train,
    models.predict,
    models.explain,
    models.show,
    models.package,
    models.export,
    compare.replicate,
    reference.code,
    reference.methods,
    reference.datasets,
    reference.about,
):
    app.command(cls=_Command)(command)

commands = typer.main.get_command(app)
