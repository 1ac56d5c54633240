"""ARFF text, read by WEKA's own reader, with its refusals put into words."""

import re
from collections.abc import Sequence

from wekaecoc.data.dataset import Dataset
from wekaecoc.errors import InputError, argument
from wekaecoc.jvm.bridge import Java, java, java_errors, octets
from wekaecoc.jvm.instances import VALUES_AT_ONCE, from_blocks

_IN_HEADER = {
    "keyword @relation expected": "an ARFF file starts with @relation, not '{token}'; "
    "start a comment with %, or name a CSV file .csv",
    "keyword @data expected": "'{token}' is not ARFF here, where @attribute or @data belongs; "
    "remove the line, or start it with %",
    "no valid attribute type": "'{token}' is not an attribute type; "
    "write numeric, string, date or {{labels}}, and quote a name that has spaces",
    "end of line expected": "'{token}' is one word too many; quote a name that has spaces",
    "premature end of line": "the declaration is incomplete; give a name and a type",
    "} expected": "the list of labels is not closed; end it with }} on the same line",
    "no attributes declared": "no attributes are declared before @data; add @attribute lines",
}
_IN_ROWS = {
    "too many values": "too many values for the {width} attributes; "
    "a decimal comma or an unquoted comma or space splits a value in two",
    "premature end": "too few values for the {width} attributes; write ? for a missing one",
    "nominal value not declared": "'{token}' is not declared for {attribute}; "
    "correct it, or add it to that attribute's labels",
    "number expected": "'{token}' is not a number, and {attribute} is numeric; "
    "correct it, or give {missing} if it stands for a missing value",
    "unparseable date": "'{token}' does not fit the date format of {attribute}; correct either",
    "bad weight": "the row's weight is malformed; write a number of 0 or more, as in {{2}}",
    "end of line expected": "'{token}' follows the row's weight; remove it",
    "not a valid value": "'{token}' cannot be a value of {attribute}; quote it, or remove it",
    "ind": "a sparse row needs pairs of index and value, with indices rising from 0 to {last}; "
    "check it for a decimal comma too",
}


def _ends_in_header(text: str) -> bool:
    flags = re.IGNORECASE | re.MULTILINE
    return bool(
        re.search(r"^\s*?@rel", text, flags) and not re.search(r"^[ \t]*@data", text, flags)
    )


def _explain(refusal: Java, text: str) -> str:
    cause, in_header = str(refusal.getMessage()), refusal.attribute is None
    lines = text.split("\n", refusal.line)
    at_end = len(lines) <= refusal.line or not lines[-1].strip()
    if in_header and at_end and _ends_in_header(text):
        return "the file ends in its header, before @data; it may have been cut short"
    if in_header and cause.startswith("premature end of file"):
        return "the file ends before its header does; it needs @relation, @attribute and @data"
    wordings = _IN_HEADER if in_header else _IN_ROWS
    known = (wording for start, wording in wordings.items() if cause.startswith(start))
    if (wording := next(known, None)) is None:
        reason = "it is malformed" if cause == "malformed" else " ".join(cause.split()).rstrip("!.")
        return f"WEKA cannot read this line or the header above it ({reason[:200]}); correct it"
    token = str(refusal.token or "")[:60]
    words = wording.format(
        token=token,
        missing=argument("missing", token),
        attribute=refusal.attribute,
        width=refusal.width,
        last=refusal.width - 1,
    )
    # An extra or absent value first shows as a bad value further along the row.
    row = lines[min(refusal.line, len(lines)) - 1].partition("%")[0]
    if cause.startswith(("nominal", "number")) and not re.search("['\"{]", row):
        count = len(row.replace(",", " ").split())
        if count != refusal.width:
            wording = _IN_ROWS["too many values" if count > refusal.width else "premature end"]
            return wording.format(width=refusal.width)
    return words


def parse_arff(text: str, name: str, source: str, missing: Sequence[str] = ()) -> Dataset:
    """A data set whose class is not chosen yet.

    `source` names the file in messages. In the rows, the words `missing` are missing values.
    """
    reader = java("wekaecoc.data.StrictArffReader")
    with java_errors(lambda message: InputError(f"{source}: {message}")):
        try:
            opened = reader.open(octets(f"{text}\n".encode()), list(missing))
            blocks = iter(lambda: opened.next(VALUES_AT_ONCE), None)
            return from_blocks(name, blocks, opened.getData())
        except reader.Refusal as refusal:
            line = min(int(refusal.line), text.rstrip().count("\n") + 1)
            raise InputError(f"{source}, line {line}: {_explain(refusal, text)}") from None
