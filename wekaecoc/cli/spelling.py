"""The library's arguments, as the command line's flags."""

import shlex

_FLAGS = {"target": "-c", "folds": "-x", "test": "-T", "tables": "--table", "filters": "--filter"}
"""Where the flag is not just the argument's name."""


def as_flag(name: str, value: object) -> str:
    """`--ignore id` for `ignore="id"`, and the flag alone for a switch or for no value."""
    flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
    if value == "--":  # Alone, it would start the learner's options.
        return f"{flag}={value}"
    return flag if value is None or value is True else f"{flag} {shlex.quote(str(value))}"
