"""The layout of --help: options in sections, with the registries' members filled in."""

from typing import Any

_FIRST = "--preset --code --decoder -W -c -T -x -o --predictions"
"""The few flags that a first run needs. They are listed ahead of the sections."""
_SECTIONS = {
    "Data": """-t --data -c --labels --ignore --feature --nominal --string --missing --unseen
        --drop-empty-classes --sheet --no-header --skip-lines --skip-after-header --separator
        --decimal --first-index --encoding""",
    "Scheme": """--scheme --preset --code --views --decoder --strategy --reject -W --filter
        --calibrate --least-cost --choose --choose-by --max-columns --import""",
    "Test": """-x -s -T --split --preserve-order --groups --runs --over -m --metric --baseline
        --significance --unknown-classes""",
    "Output": """-o --json --predictions --probabilities --scores --outputs --top --full-report
        --force""",
    "Running": "--jobs --heap --cache --scheduler --stock-j48 -h",
}
"""Each section's flags, in order. Any other flag is listed first, under Options."""
_FEW = 8
"""A command with no more options than this lists them plainly."""


def families() -> dict[str, Any]:
    """The registries, by the word that stands for each in an option's help."""
    from wekaecoc.codes import Coder
    from wekaecoc.decoding import Decoder, Strategy
    from wekaecoc.metrics import Metric
    from wekaecoc.prediction.reject import Rule
    from wekaecoc.views import Viewer

    return {
        "codes": Coder,
        "views": Viewer,
        "decoders": Decoder,
        "strategies": Strategy,
        "rules": Rule,
        "metrics": Metric,
    }


def write_options(parameters: list[Any], context: Any, formatter: Any) -> None:
    """Writes a command's arguments and options. Registries load only if some help names one."""
    records = {p: record for p in parameters if (record := p.get_help_record(context))}
    if lists_members := any("{" in text for _, text in records.values()):
        from wekaecoc.training.presets import PRESETS

        choices = {word: family.choices() for word, family in families().items()}
        choices["presets"] = ", ".join(PRESETS)
        records = {p: (usage, text.format(**choices)) for p, (usage, text) in records.items()}
    arguments = [p for p in records if p.param_type_name == "argument"]
    by_flag = {flag: p for p in records if p not in arguments for flag in p.opts}
    sections = {
        title: [by_flag.pop(flag) for flag in flags.split() if flag in by_flag]
        for title, flags in {"To begin": _FIRST, **_SECTIONS}.items()
        if len(records) - len(arguments) > _FEW
    }
    placed = {*arguments, *(p for section in sections.values() for p in section)}
    others = [p for p in records if p not in placed]
    for title, section in {"Arguments": arguments, "Options": others, **sections}.items():
        if section:
            with formatter.section(title):
                formatter.write_dl([records[p] for p in section])
    if lists_members:
        formatter.write_paragraph()
        formatter.write_text("`wekaecoc methods` says what each code, decoder and rule is for.")
