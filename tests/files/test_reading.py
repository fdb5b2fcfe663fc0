"""A file as people save it gives the same numbers as a clean one, or an error that names why."""

import datetime
import decimal
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import pcafa
from pcafa.files.cells import grids
from tests.helpers import ROOT, assert_close

NAMES = ["größe", "price", "rate"]
VALUES = np.array(
    [[1.5, 1234.5, 12], [-2.25, 80, 7], [3, 1000000.25, 31], [0.125, 950, 2], [4.5, 2100, 18]] * 2
) + np.arange(10)[:, None] * [0.5, 3, 1]


def text(sep=",", cell="{:.10g}".format, header=NAMES, before="", after="", end="\n", columns=None):
    """`columns` adds text columns in front: each heading, and a function of the row number."""
    columns = columns or {}
    lines = [sep.join([*columns, *header])] if header else []
    for i, row in enumerate(VALUES):
        lines.append(sep.join([*(label(i) for label in columns.values()), *map(cell, row)]))
    return before + end.join(lines) + end + after


def comma(value):
    return f"{value:.10g}".replace(".", ",")


def european(value, group="."):
    return f"{value:,.3f}".replace(",", " ").replace(".", ",").replace(" ", group)


def read(tmp_path, content, name="data.csv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return pcafa.read_table(path, **options)


SAME = {
    "clean": text(),
    "tabs": text("\t"),
    "bars": text("|"),
    "space after the comma": text(", "),
    "text in columns": text("   ", "{:>14.10g}".format),
    "spaces and decimal commas": text(" ", lambda v: f"{v:.3f}".replace(".", ",")),
    "semicolons": text(";"),
    "decimal commas": text(";", comma),
    "quoted decimal commas": text(",", lambda v: f'"{comma(v)}"'),
    "thousands": text(",", '"{:,.3f}"'.format),
    "european thousands": text(";", european),
    "spaced thousands": text(";", lambda v: european(v, "\N{NARROW NO-BREAK SPACE}")),
    "swiss thousands": text(";", lambda v: f"{v:,.3f}".replace(",", "'")),
    "per cent": text(",", "{:.10g}%".format),
    "units": text(",", "{:.10g} kg".format),
    "dollars": text("\t", "${:,.3f}".format),
    "euros": text(";", lambda v: f"{european(v)} €"),
    "accounting": text("\t", lambda v: f"(${-v:,.3f})" if v < 0 else f"${v:,.3f}"),
    "true minus": text(cell=lambda v: f"{v:.10g}".replace("-", "\N{MINUS SIGN}")),
    "scientific": text(cell="{:.10E}".format),
    "windows lines": text(end="\r\n"),
    "old mac lines": text(end="\r"),
    "excel's sep line": text(";", comma, before="sep=;\r\n"),
    "byte-order mark": text().encode("utf-8-sig"),
    "utf-16": text("\t", end="\r\n").encode("utf-16"),
    "windows-1252": text(";", lambda v: f"{comma(v)} €").encode("cp1252"),
    "titles": text(before="Survey of 2024, wave 2\nExported on:,2024-05-01\n\n"),
    "padded title": text(before="Survey,,\n,,\n"),
    "comments": text(before="# made by hand, 2 times, 3 ways\n# version 2\n"),
    "units row": text().replace("rate\n", "rate\ncm,EUR,per day\n"),
    "empty rows": text(end="\n\n", after=",,\n  \n"),
    "empty columns": text(",,", end=",\n"),
    "notes below": text(after="\nSource: our survey, 2024\n"),
    "total row": text(columns={"who": "p{}".format}, after="Total,36.25,2008865,185\n"),
    "mean and sd rows": text(columns={"who": "p{}".format}, after="Mean,3,200,18\nSD,2,400,9\n"),
    "a grade of average": text(columns={"grade": lambda i: ["good", "average"][i % 2]}),
    "south dakota": text(columns={"state": lambda i: "SD" if i == 9 else f"S{i}"}),
    "bare total row": text(after=",".join(map(str, VALUES.sum(axis=0))) + "\n"),
    "saved index": text(columns={"": lambda i: str(3 * i)}),
    "r row names": text(" ", columns={"": '"{}"'.format}).lstrip(),
    "id": text(columns={"Customer ID": lambda i: str(900 - 7 * i)}),
    "counter": text(columns={"who": lambda i: str(i + 101)}),
    "codes": text(columns={"branch": lambda i: f"{i % 3:03}"}),
    "dates": text(";", comma, columns={"day": lambda i: f"{i + 1}.02.2024", "at": "9:0{}".format}),
    "date numbers": text(columns={"date": lambda i: str(20240101 + 2 * i)}),
    "text": text(columns={"name": '"Doe, Jo {}"'.format, "ok": lambda i: ["yes", "no"][i % 2]}),
}


@pytest.fixture(params=["short", "long"])
def either_route(request, monkeypatch):
    """Files longer than the top rows are read by pandas, and must come out the same."""
    if request.param == "long":
        monkeypatch.setattr(grids, "TOP_ROWS", 9)


@pytest.mark.slow
@pytest.mark.parametrize("kind", SAME)
def test_a_saved_file_reads_as_the_clean_one(tmp_path, kind, either_route):
    table = read(tmp_path, SAME[kind])
    assert list(table) == NAMES
    assert_close(table, VALUES)


@pytest.mark.parametrize("content", [text(header=None), text(";", comma, header=None)])
def test_no_header(tmp_path, content, either_route):
    table = read(tmp_path, content)
    assert list(table) == ["x1", "x2", "x3"]
    assert_close(table, VALUES)


@pytest.mark.parametrize("header", [["2001", "2002", "2003"], ["0", "1", "2"]])
def test_a_header_of_numbers(tmp_path, header):
    table = read(tmp_path, text(header=header))
    assert list(table) == header
    assert_close(table, VALUES)


def test_repeated_and_blank_names(tmp_path):
    assert list(read(tmp_path, text(header=["ISE", "ISE", ""]))) == ["ISE", "ISE (2)", "column 3"]


@pytest.mark.slow
@pytest.mark.parametrize("word", ["", "NA", "n/a", "#N/A", "NULL", ".", "-", "?", "nan"])
@pytest.mark.parametrize("cell", ["1234.5", "977"])
def test_spellings_of_missing(tmp_path, word, cell, either_route):
    table = read(tmp_path, text().replace(cell, word).replace("2127", word))
    assert table.isna().sum().tolist() == [0, 1 + (cell in text()), 0]
    assert len(table) == 10


def test_what_is_set_aside_is_kept_and_listed(tmp_path):
    extra = {"id": "{:03}".format, "day": "2024-01-1{}".format, "team": lambda i: "AB"[i % 2]}
    table = read(tmp_path, text(columns=extra, before="A title\n"))
    assert table.reset_index().iloc[7, :3].tolist() == ["007", "2024-01-17", "B"]
    assert table.attrs["left_out"] == {
        "id": "an identifier",
        "day": "dates",
        "team": "text",
        "row 1": "a title or note above the data",
    }


def test_measurements_are_not_mistaken_for_identifiers(tmp_path):
    names = ["humid", "price index", "number", "valid", "age"]
    rows = pd.DataFrame(np.random.default_rng(0).integers(1, 9, (30, 5)), columns=names)
    assert list(read(tmp_path, rows.sort_values("age").to_csv(index=False))) == names


ONLY_THOUSANDS = "a;b\n1.234;5\n950;7\n12.500;2\n"
REFUSED = {
    "stray word": (
        text().replace("2127", "about 9"),
        "'price', row 11 holds 'about 9'",
    ),
    "stray in the first row": (text().replace("1234.5", "tbd"), "row 2 holds 'tbd'"),
    "excel error": (text().replace("2127", "#DIV/0!"), "row 11 holds '#DIV/0!'"),
    "infinity": (text().replace("2127", "inf"), "row 11 holds 'inf'"),
    "two decimal marks": (text(";").replace("2127", "21,5"), "'21,5', but the decimal mark is '.'"),
    "thousands or decimals": (ONLY_THOUSANDS, "'1.234' in row 2 of 'a'.*decimal="),
    "mixed per cent": (text().replace("2127", "21%"), "'price', the column mixes units"),
    "mixed units": (text(cell="{:.10g} kg".format).replace("83 kg", "83 g"), "mixes units"),
    "extra cell": (text().replace("2127", "2,127"), "(Row|line) 11"),
    "missing between spaces": (text(" ").replace(" 83 ", "  "), "Row 3 has 2 cells"),
    "header or data": ("1,2,3\n2,2,1\n1,3,3\n3,1,4\n", "header=True or header=False"),
    "open quote": (text().replace("956", '"956').replace("959", '"959'), "quot|line up"),
    "empty": ("", "is empty"),
    "only words": ("a,b\nx,y\n", "holds no numbers"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", "not text"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, kind, either_route):
    content, message = REFUSED[kind]
    with pytest.raises(pcafa.InputError, match=message):
        read(tmp_path, content)


def test_each_option_settles_its_question(tmp_path):
    assert read(tmp_path, ONLY_THOUSANDS, decimal=",")["a"].tolist() == [1234, 950, 12500]
    assert read(tmp_path, ONLY_THOUSANDS, decimal=".")["a"].tolist() == [1.234, 950, 12.5]
    unclear, stray = REFUSED["header or data"][0], REFUSED["stray word"][0]
    assert [len(read(tmp_path, unclear, header=flag)) for flag in (True, False)] == [3, 4]
    assert read(tmp_path, stray, na=["About 9"])["price"].isna().sum() == 1
    assert read(tmp_path, text(), na=["2127"])["price"].isna().sum() == 1
    assert list(read(tmp_path, stray, exclude=["PRICE"])) == ["größe", "rate"]
    assert list(read(tmp_path, SAME["counter"], columns=["who", "rate"])) == ["who", "rate"]
    polish = text(header=["żółć", "ł", "ś"]).encode("cp1250")
    assert list(read(tmp_path, polish, encoding="cp1250")) == ["żółć", "ł", "ś"]
    with pytest.raises(ValueError, match=r"no column 'prize'\. Did you mean 'price'"):
        read(tmp_path, text(), columns=["prize"])


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


@pytest.mark.slow
def test_a_workbook_laid_out_as_the_istanbul_one(tmp_path):
    returns = pcafa.datasets.load("istanbul_returns")
    days = pd.bdate_range("2009-01-05", periods=len(returns))
    rows = [[day.to_pydatetime(), *row] for day, row in zip(days, returns.to_numpy(), strict=True)]
    top = [[None, "TL BASED", "USD BASED", "imkb_x"], ["date", "ISE", "ISE", *"ABCDEF"]]
    table = pcafa.read_table(workbook(tmp_path / "a.xlsx", data=top + rows, empty=[]))
    assert list(table)[:3] == ["ISE", "ISE (2)", "A"]
    assert table.index[0] == "2009-01-05"
    assert_close(table, returns)


def test_sheets_and_numbers_stored_as_text(tmp_path):
    offset = [[], [None, *NAMES], *([None, a, comma(b), c] for a, b, c in VALUES)]
    path = workbook(tmp_path / "a.xlsx", about=[["Made", datetime.date(2024, 1, 1)]], data=offset)
    assert_close(pcafa.read_table(path), VALUES)
    path = workbook(tmp_path / "b.xlsx", first=offset, second=offset[:7])
    with pytest.raises(ValueError, match=r"'first' and 'second' all hold tables.*sheet="):
        pcafa.read_table(path)
    assert len(pcafa.read_table(path, sheet="Second")) == 5
    with pytest.raises(ValueError, match="not an xlsx workbook"):
        read(tmp_path, text(), "c.xlsx")


def test_declared_missing_values_of_other_programs(tmp_path, monkeypatch):
    import pyreadstat

    table = pd.DataFrame(VALUES, columns=["a", "b", "c"])
    coded, expected = table.replace(80 + 3, -99), table.replace(80 + 3, np.nan)
    labels = {"c": {12: "twelve"}}
    pyreadstat.write_sav(
        coded, tmp_path / "a.sav", missing_ranges={"b": [-99]}, variable_value_labels=labels
    )
    tagged = table.astype({"b": object}).replace(80 + 3, "a")
    pyreadstat.write_dta(tagged, tmp_path / "a.dta", missing_user_values={"b": ["a"]})
    expected.assign(name="x", ok=True).to_parquet(tmp_path / "a.parquet")
    for suffix in ("sav", "dta", "parquet"):
        assert pcafa.read_table(tmp_path / f"a.{suffix}").reset_index(drop=True).equals(expected)
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(ValueError, match='extra "formats"'):
        pcafa.read_table(tmp_path / "a.sav")


MATRIX = [[1, 0.5, -0.3, 0.2], [0.5, 1, 0.125, 0.4], [-0.3, 0.125, 1, 0], [0.2, 0.4, 0, 1]]
PRINTED = {
    "whole": pd.DataFrame(MATRIX, list("abcd"), list("abcd")).to_csv(),
    "no row names": pd.DataFrame(MATRIX, columns=list("abcd")).to_csv(index=False),
    "lower": ",a,b,c,d\na,1,,,\nb,.5,1,,\nc,-.3,.125,1,\nd,.2,.4,0,1\n",
    "upper, semicolons": ";a;b;c;d\na;1;0,5;-0,3;0,2\nb;;1;0,125;0,4\nc;;;1;0\nd;;;;1\n",
    "ragged": "a,1\nb,.5,1\nc,-.3,.125,1\nd,.2,.4,0,1\n",
    "pasted": "Table 2. Correlations\n   a b c d\na 1.00\n"
    "b .50 1.00\nc -.30 .125 1.00\nd .20 .40 .00 1.00\n",
    "no diagonal": ",a,b,c\na,,,\nb,.5,,\nc,-.3,.125,\nd,.2,.4,0\n",
    "journal": (
        "Variable\tM\tSD\t1\t2\t3\t4\n1. a\t3.2\t1.1\t—\n2. b\t12\t4\t.50**\t—\n"
        "3. c\t0.4\t0.2\t\N{MINUS SIGN}.30*\t.125\t—\n4. d\t7\t2\t.20\t.40**\t.00\t—\n"
        "Note. * p < .05\n"
    ),
}


@pytest.mark.parametrize("kind", PRINTED)
def test_a_printed_matrix(tmp_path, kind):
    matrix = read(tmp_path, PRINTED[kind])
    assert list(matrix) == list(matrix.index) == list("abcd")
    assert_close(matrix, MATRIX)
    with pytest.raises(ValueError, match="not rows"):
        pcafa.pca(matrix)


def test_a_bare_triangle_and_a_triangle_of_covariances(tmp_path):
    assert_close(read(tmp_path, "1\n.5 1\n-.3 .125 1\n.2 .4 0 1\n"), MATRIX)
    covariances = read(tmp_path, ",a,b,c\na,4,,\nb,1.5,9,\nc,2.5,3,16\n")
    assert_close(covariances, [[4, 1.5, 2.5], [1.5, 9, 3], [2.5, 3, 16]])
    doubtful = ",a,b,c\na,.8,,\nb,.3,.9,\nc,.2,.4,.7\n"
    with pytest.raises(ValueError, match='diagonal="variances" for covariances'):
        read(tmp_path, doubtful)
    for holds, first in (("variances", 0.8), ("reliabilities", 1)):
        assert read(tmp_path, doubtful, diagonal=holds).iloc[0].tolist() == [first, 0.3, 0.2]


def test_a_full_row_among_sparse_ones_is_not_the_heading(tmp_path):
    sparse, full = "x,,,7,\n", "x,y,z,5,6\n"
    assert list(read(tmp_path, "a,b,c,d,e\n" + (",,,,\n" + full) + sparse * 6 + full)) == ["d", "e"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("sign", ["€", "£", "°C"])
def test_a_few_signs_among_many_digits_are_decoded(tmp_path, sign, encoding):
    content = "a,b\n" + "".join(f"{i % 7}.5 {sign},{i % 5}\n" for i in range(60))
    assert read(tmp_path, content.encode(encoding))["a"].sum() == sum(
        i % 7 + 0.5 for i in range(60)
    )


@pytest.mark.slow
@pytest.mark.parametrize("written", ["999", "999.0", "999.00", "9.99e2", " +999"])
@pytest.mark.parametrize("code", ["999", "999.0"])
def test_a_missing_code_matches_by_value(tmp_path, written, code, either_route):
    content = text().replace("2127", written).replace("977", "999.0001")
    assert read(tmp_path, content, na=[code])["price"].isna().sum() == 1
    european_content = content.replace(",", ";").replace(".", ",")
    assert read(tmp_path, european_content, na=[code])["price"].isna().sum() == 1


def test_a_missing_code_in_a_workbook_and_in_single_precision(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[NAMES, *VALUES.tolist(), [99, "99.0", 99.00001]])
    assert pcafa.read_table(path, na=["99.0"]).isna().sum().tolist() == [1, 1, 0]
    pd.DataFrame({"a": [1.5, 99.9], "b": [2, 3]}, dtype="float32").to_parquet(
        tmp_path / "a.parquet"
    )
    assert pcafa.read_table(tmp_path / "a.parquet", na=["99.9"])["a"].isna().sum() == 1


def long_text(changes, sep=",", end="\n"):
    lines = [sep.join(["a", "b", "c", "note"])]
    lines += [sep.join([str(i % 7), str(i % 5), str(i % 3), "ok"]) for i in range(2500)]
    for row, line in changes.items():
        lines[row - 1] = line.replace(",", sep)
    return end.join(lines) + end


@pytest.mark.parametrize("first", [20, 1990, 2200])
@pytest.mark.parametrize("apart", [1, 200, None])
@pytest.mark.parametrize("line", ['1,2,3,"6 inch', '1,"2,3,ok'])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_stray_quote_is_refused_wherever_it_stands(tmp_path, first, apart, line, end):
    changes = {first: line} | ({first + apart: line} if apart else {})
    with pytest.raises(pcafa.InputError, match=f"Row {first} has a quotation mark"):
        read(tmp_path, long_text(changes, end=end))


@pytest.mark.parametrize("row", [20, 2200])
def test_the_other_guards_reach_the_end_too(tmp_path, row):
    assert len(read(tmp_path, long_text({row: '1,2,3,"two lines, of\n12 words"'}))) == 2500
    assert len(read(tmp_path, long_text({row: "1,2,NA,NA"}, " "))) == 2500
    with pytest.raises(pcafa.InputError, match=f"Row {row} has .*write NA"):
        read(tmp_path, long_text({row: "1,2,3"}, " "))
    with pytest.raises(pcafa.InputError, match=f"(Row|line) {row}"):
        read(tmp_path, long_text({row: "1,2,3,4,ok"}))


def test_a_parquet_decimal_is_a_number(tmp_path):
    prices = [None, *(decimal.Decimal(f"{value:.2f}") for value in VALUES[1:, 1])]
    pd.DataFrame({"a": VALUES[:, 0], "price": prices}).to_parquet(tmp_path / "a.parquet")
    table = pcafa.read_table(tmp_path / "a.parquet")
    assert_close(table["price"].fillna(VALUES[0, 1]), VALUES[:, 1])


@pytest.mark.parametrize(
    "formulas", [[(4, 1)], [(i, 2) for i in range(10)], list(np.ndindex(10, 3))]
)
def test_a_formula_with_no_stored_value_is_not_a_gap(tmp_path, formulas):
    cells = VALUES.astype(object)
    cells[tuple(zip(*formulas, strict=True))] = "=1+1"
    path = workbook(tmp_path / "a.xlsx", data=[NAMES, *cells.tolist()])
    with pytest.raises(pcafa.InputError, match=r"Cell [ABC]\d .* formula .* save it again"):
        pcafa.read_table(path)
    if len(formulas) < 30:
        assert pcafa.read_table(path, exclude=[NAMES[formulas[0][1]]]).shape == (10, 2)


def test_an_unsaved_total_or_a_formula_that_gives_nothing_is_harmless(tmp_path):
    rows = [["who", *NAMES], *([f"p{i}", *row] for i, row in enumerate(VALUES))]
    rows[3][2] = '=""'
    path = workbook(tmp_path / "a.xlsx", data=[*rows, ["Total", *["=SUM(1)"] * 3]])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():  # as a spreadsheet program saves an empty string
            new.writestr(name, old.read(name).replace(b'<c r="C4">', b'<c r="C4" t="str">'))
    assert pcafa.read_table(tmp_path / "b.xlsx").isna().sum().tolist() == [0, 1, 0]


def test_hidden_rows_and_columns_are_read_and_listed(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", data=[NAMES, *VALUES.tolist()]))
    book.active.column_dimensions.group("B", "C", hidden=True)
    book.active.row_dimensions[4].hidden = book.active.row_dimensions[9].hidden = True
    book.save(tmp_path / "a.xlsx")
    table = pcafa.read_table(tmp_path / "a.xlsx")
    assert_close(table, VALUES)
    columns, rows = table.attrs["notes"]
    assert columns.endswith("'price' and 'rate'.")
    assert rows.endswith(": 4 and 9.")


@pytest.mark.parametrize("blank", ["", ",,"])
def test_rows_after_a_blank_one_keep_their_numbers(tmp_path, blank, either_route):
    lines = text().splitlines()
    table = read(tmp_path, "\n".join([*lines[:4], blank, *lines[4:]]))
    assert table.index.tolist() == [2, 3, 4, *range(6, 13)]
    assert read(tmp_path, text()).index.equals(pd.RangeIndex(10))


@pytest.mark.parametrize("header", [["8:00", "9:00", "10:00"], ["2024-01", "2024-02", "2024-03"]])
def test_a_header_of_times_or_dates(tmp_path, header):
    table = read(tmp_path, text(header=header, columns={"day": "d{}x".format}))
    assert list(table) == header
    assert_close(table, VALUES)


@pytest.mark.slow
@pytest.mark.parametrize("sep", [",", ";", "\t"])
@pytest.mark.parametrize("inner", ["|", ";", ","])
@pytest.mark.parametrize("parts", [2, 4, 7])
@pytest.mark.parametrize("before", ["", "A survey, in May\n\n"])
def test_a_column_of_lists_does_not_decide_the_separator(tmp_path, sep, inner, parts, before):
    table = pd.DataFrame(VALUES, columns=NAMES).assign(order=inner.join("1234567"[:parts]) + "x")
    assert_close(read(tmp_path, before + table.to_csv(index=False, sep=sep)), VALUES)


def test_a_heading_may_begin_like_a_comment(tmp_path):
    table = read(tmp_path, text(header=["# of visits", "b", "c"], before="# made by hand\n"))
    assert list(table) == ["# of visits", "b", "c"]
    assert_close(table, VALUES)


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_an_error_cell_is_no_gap_in_any_workbook(suffix):
    path = ROOT / "tests" / "cases" / f"error_cell.{suffix}"
    with pytest.raises(pcafa.InputError, match="row 5 holds '#DIV/0!'"):
        pcafa.read_table(path)
    assert pcafa.read_table(path, na=["#DIV/0!"]).isna().sum().tolist() == [0, 0, 2]


@pytest.mark.parametrize(("name", "program"), [("a.omv", "jamovi"), ("a.JASP", "JASP")])
def test_another_programs_file_is_named(tmp_path, name, program):
    with pytest.raises(pcafa.InputError, match=f"a {program} file.*Export"):
        read(tmp_path, b"PK", name)


def test_a_short_file_in_utf_8_is_not_taken_for_windows_1252(tmp_path):
    content = (ROOT / "tests" / "stored" / "codebook-1" / "data.csv").read_text()
    table = read(tmp_path, content.replace("-", "\N{MINUS SIGN}"), columns=["mood"])
    assert table["mood"].tolist() == [-3, 0, 3, -1, 2]


@pytest.mark.parametrize("name", ["caseid", "SUBJID", "idno", "seqno", "userid"])
def test_an_id_whose_heading_is_run_together_is_not_analysed(tmp_path, name):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(40, 2)), columns=["height", "reach"])
    table["lipid"] = rng.permutation(300)[:40]
    table[name] = rng.permutation(900)[:40]
    table.to_csv(tmp_path / "rows.csv", index=False)
    assert list(pcafa.read_table(tmp_path / "rows.csv")) == ["height", "reach", "lipid"]
