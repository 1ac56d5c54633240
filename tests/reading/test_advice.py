"""Does what each reading error advises, and expects the result of a clean file."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from support import DATA, ROOT

from wekaecoc.cli.options import as_flag

TRAPS = DATA / "traps"
CSV = (TRAPS / "clean.csv").read_text()
HEADER, _, BODY = CSV.partition("\n")
ARFF = "@relation r\n@attribute height real\n@attribute girth real\n"
ARFF += "@attribute kind {oak,ash,elm}\n@data\n" + BODY
KEEL = ARFF.replace("@data", "@outputs girth, kind\n@data")
EUROPEAN = CSV.replace(",", ";").replace(".", ",")
GRAMS = re.sub(r"(\d+),(\d)", r"\1,\g<2>00", EUROPEAN).replace("\n0,", "\n1,")
LIBSVM = re.sub(r"(.*),(.*),(.*)", r"\3 1:\1 2:\2", BODY)
QUICK = ["--code", "ovo", "--json"]


def each_line(form, header=None):
    rows = [form.format(line) for line in BODY.split()]
    return "\n".join([(header or form).format(HEADER), *rows])


BY_FLAG = {
    # The files, the command's arguments, and the flags to take from its messages in turn.
    "encoding": (CSV.replace("oak", "ch\xeane").encode("latin-1"), "d.csv", ["--encoding=latin-1"]),
    "utf-16": (CSV.encode("utf-16-le"), "d.csv", ["--encoding"]),
    "separator": (CSV.replace(",", ":"), "d.csv", ["--separator=:"]),
    "aligned": (CSV.replace(",", "\t\t", 5).replace(",", "\t"), "d.tsv", ["--separator"]),
    "no header": (BODY, "d.csv", ["--no-header"]),
    "title": ("The,three,columns\n" + CSV, "d.csv", ["--skip-lines"]),
    "units": (f"{HEADER}\nm,cm,\n{BODY}", "d.csv", ["--skip-after-header"]),
    "short units": (f"{HEADER}\nm,cm\n{BODY}", "d.csv", ["--skip-after-header"]),
    "two headers": (f"{HEADER}\n{CSV}", "d.csv", ["--skip-after-header"]),
    "comma or thousands": (GRAMS, "d.csv", ["--decimal"]),
    "quoted commas": (re.sub(r"(\d+)\.(\d)", r'"\1,\2"', CSV), "d.csv", ["--decimal"]),
    "missing": (CSV + "gone,1,\n", "d.csv", ["--missing"]),
    "two dashes": (CSV + "--,1,\n", "d.csv", ["--missing"]),
    "missing in ARFF": (ARFF + "gone,1,?\n", "d.arff", ["--missing"]),
    "repeated name": (each_line("0,{}", "girth,{}"), "d.csv -T d.csv", ["--ignore"]),
    "no name": (each_line("0.5,{}", ",{}"), "d.csv -T d.csv", ["--ignore"]),
    "remarks": (each_line("{},x", "{},"), "d.csv", ["--ignore", "-c=kind"]),
    "one class": (each_line("{},x", "{},site"), "d.csv", ["-c=kind"]),
    "numeric class": (ARFF, "d.arff -c height", ["-c=kind"]),
    "two outputs": (KEEL, "d.dat", ["-c=kind"]),
    "nominal": (each_line("1,{}", "id,{}").replace("\n1,", "\nx,", 1), "d.csv", ["--nominal"]),
    "sheets": ((TRAPS / "two_sheets.xlsx").read_bytes(), "d.xlsx", ["--sheet"]),
    "sheets to test on": (
        (TRAPS / "two_sheets.xlsx").read_bytes(),
        "clean.csv -T d.xlsx",
        ["--sheet"],
    ),
    "either way round": (each_line("01/02/2021,{}", "day,{}"), "d.csv", ["--date-format"]),
    "durations in Parquet": (
        pd.read_csv(TRAPS / "clean.csv").assign(day=pd.Timedelta(0)).iloc[:, [3, 0, 1, 2]],
        "d.parquet -T d.parquet",
        ["--ignore"],
    ),
    "first index": (LIBSVM, "zeros.csv -T d.svm", ["--first-index"]),
    "unseen": (each_line("b,{}", "site,{}"), "sites.csv -T d.csv", ["--unseen"]),
    "unknown class": (CSV.replace("oak", "fir", 1), "clean.csv -T d.csv", ["--unknown-classes"]),
    "labels": (CSV, "d.csv --labels oak,ash", ["--labels=oak,ash,elm"]),
}


def write(content, name):
    if isinstance(content, pd.DataFrame):
        content = content.to_parquet()
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def prepare(content, command):
    write(CSV, "clean.csv")
    write(each_line("0,{}", "moss,{}"), "zeros.csv")
    write(each_line("a,{}", "site,{}"), "sites.csv")
    write(content, re.search(r"\bd\.\w+", command)[0])
    return ["evaluate", *command.split(), *QUICK]


def as_advised(flag, message):
    """The flag with the value that the message gives it, or else with the one after its =."""
    flag, _, value = flag.partition("=")
    advice = re.search(rf"(?<![\w-]){flag}(?![\w-])(?: ('[^']*'|[^\s;,]+|,))?", message)
    assert advice, message
    if f"{flag}=--" in message:
        return [f"{flag}=--"]
    is_switch = flag in ("--no-header", "--unknown-classes")
    return [flag] if is_switch else [flag, value or shlex.split(advice[1])[0]]


@pytest.mark.parametrize("name", BY_FLAG)
def test_a_flag_that_is_advised_leads_to_a_result(cli, name):
    content, command, flags = BY_FLAG[name]
    arguments = prepare(content, command)
    for flag in flags:
        (ran := cli(*arguments)).refused()
        arguments += as_advised(flag, ran.messages[-1])
    result = cli(*arguments).json
    assert result["instances"] == 60 and result["correct"] > 30


BY_EDIT = {
    # The file, the command's arguments, the advice, and the file once it is followed.
    "quoted lines": (each_line('"{}"'), "d.csv", "remove the quotes", CSV),
    "quoted rows": (each_line('"{}"', "{}"), "d.csv", "remove the quotes", CSV),
    "quoted test lines": (each_line('"{}"'), "clean.csv -T d.csv", "remove the quotes", CSV),
    "header again": (CSV + HEADER, "d.csv", "remove this line", CSV),
    "short row": (CSV + "1,2", "d.csv", "write ?", CSV + "1,2,?"),
    "long row": (CSV + "1,2,a,b", "d.csv", "quote a cell", CSV + '1,2,"a,b"'),
    "open quote": (CSV + '1,2,"a"b"', "d.csv", "twice", CSV + '1,2,"a""b"'),
    "unseen class": (CSV + "1,2,fir", "clean.csv -T d.csv", "write ?", CSV + "1,2,?"),
    # These flags would hold for the training file too, and fail there.
    "repeated test name": (each_line("0,{}", "girth,{}"), "clean.csv -T d.csv", "; remove it", CSV),
    "no test header": (BODY, "clean.csv -T d.csv", "; add a header", CSV),
    "ARFF's labels": (ARFF + "1,2,fir", "d.arff", "add it", ARFF.replace("elm}", "elm,fir}")),
    "ARFF's header": ("trees\n" + ARFF, "d.arff", "start a comment with %", "% trees\n" + ARFF),
}


@pytest.mark.parametrize("name", BY_EDIT)
def test_an_edit_that_is_advised_leads_to_a_result(cli, name):
    content, command, advice, mended = BY_EDIT[name]
    cli(*prepare(content, command)).refused(advice)
    assert cli(*prepare(mended, command)).json["instances"] >= 60


def test_a_model_is_told_the_flags_that_a_test_file_cannot_have(cli):
    prepare(each_line("0,{}", "girth,{}"), "d.csv")
    write(BODY, "rows.csv")
    assert cli("train", "clean.csv", "-o", "m.ecoc").status == 0
    for name, flag in [("d.csv", "--ignore"), ("rows.csv", "--no-header")]:
        advice = as_advised(flag, cli("predict", "m.ecoc", name).err)
        assert cli("predict", "m.ecoc", name, *advice, "--json").json["rows"] == 60


def test_every_flag_that_a_reader_names_is_followed_here():
    sources = "".join(path.read_text() for path in (ROOT / "wekaecoc" / "reading").rglob("*.py"))
    named = {as_flag(name, None) for name in re.findall(r"""argument\(["'](\w+)""", sources)}
    followed = {flag.partition("=")[0] for *_, flags in BY_FLAG.values() for flag in flags}
    assert named - followed <= {"--string", "--id", "-m", "--costs"}  # No error advises these.
