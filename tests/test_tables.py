"""A table as people save it reads as the clean one does, or is refused with the cause."""

import gzip
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lecturekit as lk
from lecturekit.data.tables import files

pytestmark = pytest.mark.filterwarnings("ignore:Skipped")
EXPECTED = {
    "depth": [2.5, 10.75, 0.5],
    "count": [1500, 20, 3],
    "lake": ["Léman", "Müritz", "Léman"],
}
CLEAN = "depth,count,lake\n2.5,1500,Léman\n10.75,20,Müritz\n0.5,3,Léman\n"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAME = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons and decimal commas": EUROPEAN,
    "thousands with points": EUROPEAN.replace("1500", "1.500"),
    "thousands with spaces": EUROPEAN.replace("1500", "1\u202f500"),
    "thousands in quotes": CLEAN.replace("1500", '"1,500"'),
    "decimal commas in quotes": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "a separator hint": "sep=;\n" + EUROPEAN,
    "a title": "Lakes\n\n" + CLEAN,
    "a padded title": "Lakes, deep,\n,,\n" + CLEAN + ",,\n\n",
    "details above": "Year,2024\nDiver,Team B\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing commas": CLEAN.replace("n\n", "n,\n"),
    "aligned with spaces": CLEAN.replace(",", "   ").replace("\n", "\n  "),
    "a doubled tab": CLEAN.replace(",", "\t").replace("\tM", "\t\tM"),
    "a header in a comment": "# " + CLEAN.replace(",", " "),
    "dollars": CLEAN.replace("1500", '"$1,500"').replace(",20,", ",$20,"),
    "euros": EUROPEAN.replace("1500", "1.500 €").replace(";20;", ";20 €;"),
    "percent": CLEAN.replace("5,", "5%,"),
    "an empty first column": "," + CLEAN.replace("\n", "\n,"),
}
REFUSED = {
    "decimal comma": "depth\n2,5\n10,75\n",
    "'15,25' could be two columns": "Höhe, m\n15,25\n12,5\n",
    "'1 200' could be two columns": "rent\n1 200\n3 400\n",
    "decimal or a number of thousands": "a;b\n1.500;2\n20;3\n",
    "Line 3 has 4 values under 3": CLEAN.replace("10.75", "10,75"),
    "Line 2 has 3 values under 2": "a,b\n1,2,5\n7,4,5\n3,1,5\n",
    "Line 3 has 2 values under 3": "a b c\n1 2 3\n4   6\n7 8 9\n",
    "Line 1002 has 3 values": "a,b\n" + "1,2\n" * 1000 + "1,2,3\n",
    "Line 3002 has 3 values": "a,b\n" + "1,2\n" * 3000 + "1,2,3\n" + "1,2\n" * 3000,
    "Line 3 has a quotation mark": CLEAN.replace("Müritz", '"Müritz'),
    "Line 2 has a quotation mark": 'id,note,g\n1,"wet,11\n2,dry,12\n3,"wet,14\n4,dry,15\n',
    "Line 4 has a quotation mark": 'id,note,g\n0,a,1\n1,wet,11\n2,",12\n3,",14\n4,dry,15\n',
    "is empty": "\n",
    "no rows under it": "a,b\n",
    "not text": b"\x89PNG\0\0\0",
    "zip archive": b"PK\x03\x04 cut short",
    "compressed": gzip.compress(CLEAN.encode()),
    "JSON": '[{"depth": 2.5, "count": 1500}]',
    "ARFF": "% lakes\n@RELATION lakes\n@attribute depth real\n@data\n2.5\n",
    "HTML": "<!DOCTYPE html>\n<p>1,2</p>",
}
# The file, and the lines that must be reported as skipped.
WITH_OTHER_LINES = {
    "comments": ("# lakes, by depth, in May\n#\n" + CLEAN + "# end\n", [1, 2, 7]),
    "a title in every column": ("Survey;plot 4;2024-05-01\n" + EUROPEAN, [1]),
    "units": (CLEAN.replace("lake\n", "lake\nm,(n),\n"), [2]),
    "a survey's questions": (
        CLEAN.replace("lake\n", 'lake\nHow deep is it?,Fish seen,Where?\n"{""a"":1}",{b},{c}\n'),
        [2, 3],
    ),
    "points possible": (CLEAN.replace("lake\n", "lake\n20,2000,Points Possible\n"), [2]),
    "a total on top": (CLEAN.replace("lake\n", "lake\n13.75,1523,Total\n"), [2]),
    "a subtotal": (CLEAN.replace("0.5,3", "13.25,1520,Deep total\n0.5,3"), [4]),
    "a rule": (CLEAN.replace("lake\n", "lake\n---,---,---\n"), [2]),
    "a source": (CLEAN + "Source: a survey,,\n", [5]),
    "footnotes": (
        CLEAN + '\nNotes:\n1,"The "other" lakes, ponds, and pools."\n2,Rounded.,\n',
        [6, 7, 8],
    ),
    "a date below": (CLEAN + "\nUpdated,2024,\n", [6]),
    "a repeated header": (CLEAN.replace("0.5,3", "\ndepth,count,lake\n0.5,3"), [5]),
    "a subheading": (CLEAN.replace("0.5,3", "Small lakes\n0.5,3"), [4]),
    "a small table above": ("year,divers,team\n2024,3,B\n\n" + CLEAN, [1, 2]),
    "a small table below": (CLEAN + "\nyear,divers,team\n2024,3,B\n", [6, 7]),
    "the least and the most": (CLEAN + "0.5,3,Min\n10.75,1500,Max\n", [5, 6]),
    "a total": (CLEAN + "13.75,1523,Total\n", [5]),
    "a total in Finnish": (CLEAN + "13.75,1523,Yhteensä\n", [5]),
    "a total with no label": (CLEAN + "13.75,1523,\n", [5]),
    "a mean and a deviation": (CLEAN + "4.58,507.7,Moyenne\n5.43,859.4,Écart\n", [5, 6]),
    "extremes and a mean": (CLEAN + "0.5,3,min\n10.75,1500,max\n4.58,507.7,mean\n", [5, 6, 7]),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return lk.read_table(path, **options)

    return read


@pytest.mark.parametrize("way", SAME)
def test_reads_as_the_clean_file(read, way):
    assert read(SAME[way]).to_dict("list") == EXPECTED


@pytest.mark.parametrize("way", WITH_OTHER_LINES)
def test_other_lines_are_skipped_and_reported(read, way):
    content, skipped = WITH_OTHER_LINES[way]
    with pytest.warns(UserWarning, match=f"line {skipped[-1]}: "):
        table = read(content)
    assert table.to_dict("list") == EXPECTED
    assert table.attrs["skipped"] == {n: content.split("\n")[n - 1] for n in skipped}


@pytest.mark.parametrize("seed", range(40))
def test_no_row_of_a_plain_table_is_lost_whatever_its_gaps_and_codes(read, seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(8, 60))
    columns = {
        "mass": rng.gamma(2, 40, n).round(seed % 3),
        "children": rng.integers(3, size=n),
        "age": np.where(rng.random(n) < 0.3, np.nan, rng.integers(80, size=n)),
        "ticket": np.where(rng.random(n) < 0.3, "A/5 21", rng.integers(999, size=n).astype(str)),
        "cabin": rng.choice(["", "", "N", "max", "Smith, Mr. Owen"], n),
    }
    given = pd.DataFrame(columns)[["mass", *rng.permutation(list(columns)[1:])[: seed % 5]]]
    with warnings.catch_warnings(action="ignore"):
        table = read(given.to_csv(index=False, sep=",;\t"[seed % 3]), decimal=".")
    assert list(table) == list(given) and table["mass"].tolist() == given["mass"].tolist()


def test_a_last_row_that_may_be_a_mean_is_kept_with_the_choice(read):
    content = "name,points\nAda,100\nBen,900\nCleo,350\nDan,650\nEve,500\n"
    with pytest.warns(UserWarning, match="Line 6 was kept.*last_line=5"):
        assert len(read(content)) == 5
    assert len(read(content, last_line=5)) == 4
    assert len(read(CLEAN + "13.75,1523,Total\n", last_line=5)) == 4


@pytest.mark.parametrize("content", ['"a" "b"\n"1" 4.5 7\n"2" 5 8\n', "a\tb\nx\t4.5\t7\ny\t5\t8\n"])
def test_rs_row_names(read, content):
    assert read(content)[["a", "b"]].to_dict("list") == {"a": [4.5, 5], "b": [7, 8]}


def test_spaces_separate_columns_rather_than_thousands(read):
    assert read("65 170\n72 181\n").to_numpy().tolist() == [[65, 170], [72, 181]]
    assert read("rent\n1 200\n950\n")["rent"].tolist() == [1200, 950]


@pytest.mark.parametrize("mark", ["***", "..", ":", "…", "n/a", "#DIV/0!", "(NA)"])
def test_marks_for_a_gap(read, mark):
    np.testing.assert_array_equal(read(f"a,b\nx,{mark}\ny,2\nz,{mark}\n")["b"], [np.nan, 2, np.nan])


@pytest.mark.parametrize("cells", [["$5", "$7", "€9"], ["5%", "7%", "0.09"]])
def test_mixed_units_are_not_added_up(read, cells):
    with pytest.warns(UserWarning, match="line 4 has"):
        assert read("\n".join(["price", *cells]))["price"].tolist() == cells
    assert read("a\n($5)\n-$2\n$1\n")["a"].tolist() == [-5, -2, 1]


def test_where_gaps_are_written_na_so_are_missing_labels(read):
    assert lk.read_table(lk.data.path("penguins"))["sex"].value_counts().sum() == 333
    assert read('"x","kind"\n1,"oak"\n2,NA\n3,"elm"\n')["kind"].count() == 2


def test_settings_as_wide_as_the_table(read):
    rows = "".join(f"{400 + i},0.{i}1\n" for i in range(8))
    for names in ["nm,abs", "XYDATA"]:
        table = read(f"Instrument,UV\nSlit,1.0\nScans,3\n{names}\n{rows}")
        assert table.iloc[:, 0].tolist() == list(range(400, 408))
        assert (list(table) == ["nm", "abs"]) == ("," in names)
    assert len(read("when,kg\nBaseline,70\n1 week,69\n2 weeks,71\n3 weeks,68.5\n")) == 4


def test_details_above_do_not_make_decimal_commas_a_separator(read):
    table = read("Konto;Giro\nStand;1234,56\n\nTag;Text;Betrag\nMo;Miete;-12,50\nDi;Tee;-3,50\n")
    assert table["Betrag"].tolist() == [-12.5, -3.5]


def test_names_that_look_like_comments_or_data(read):
    assert list(read("# of rooms,C# score,Room #\n1,2,3\n")) == ["# of rooms", "C# score", "Room #"]
    assert len(read("p,x,s\ne,x,s\ne,b,t\n")) == 3
    assert len(read("Price,Close,High\nTicker,A,A\nDate,,\nMon,1.5,2\nTue,3,1\n")) == 2
    with pytest.warns(UserWarning, match="Line 1 became the header"):
        assert len(read("0,1\n51.5,42.2\n53.1,44.9\n")) == 2
    with pytest.warns(UserWarning, match="Line 1 became the header.*header=False"):
        assert list(read("Plant,0,5,20\nA,1.2,1.9,2.5\nB,1.1,1.7,2.8\n"))[1:] == ["0", "5", "20"]
    with pytest.warns(UserWarning, match="Line 1 became data.*header=1"):
        assert len(read("A,0,5,20\nB,1,9,25\nC,1.1,1.7,2.8\n")) == 3


def test_last_rows_with_words_or_grades_are_data(read):
    with pytest.warns(UserWarning, match="line 4 has 'absent'"):
        assert len(read("who,a,b\nAnn,1,2\nBob,4,7\nGus,absent,absent\n")) == 3
    assert len(read("x,size\n" + "1,min\n5,min\n9,max\n8,max\n" * 3)) == 12
    with pytest.warns(UserWarning, match="line 2 has 'about 7'"):
        assert len(read("day,hours\n1 May,about 7\n2 May,6\n3 May,8.5\n")) == 3
    assert len(read("x,grade\n9,Good\n1,Poor\n8,Good\n2,Average\n7,Good\n")) == 5


def test_rows_marked_as_totals_go_only_if_they_add_up(read):
    sales = "item,sales\nA,10\nB,25\nEast Total,35\nC,17\nD,40\nWest Total,57\nTotal,92\n"
    assert read(sales)["sales"].tolist() == [10, 25, 17, 40]
    assert len(read(sales, last_line=8)) == 7
    tidy = "year,sex,n\n2020,Total,9\n2020,F,4\n2020,M,5\n2021,Total,14\n2021,F,8\n2021,M,6\n"
    assert read(tidy)["n"].tolist() == [4, 5, 8, 6]
    with pytest.warns(UserWarning, match="no sums and were kept, from line 2"):
        eclipses = "kind,s\nTotal,140\nAnnular,420\nPartial,31\nTotal,268\nAnnular,77\n"
        assert len(read(eclipses)) == 5


@pytest.mark.parametrize("label", ["    Points Possible", "Mögliche Punkte"])
@pytest.mark.parametrize("above", ["", ",,,,Manual Posting,,,\n"])
def test_a_gradebooks_full_marks_are_no_student(read, label, above):
    table = read(
        f"Student,ID,Login,Section,Quiz,Lab,Essay,Score\n{above}{label},,,,10,5,50,(read only)\n"
        "Ada,11,ada,S1,8,5,41,81.7\nBen,17,ben,S1,6,,30,60\nCleo,12,cleo,S2,10.5,3,47,95\n"
    )
    assert table["Quiz"].tolist() == [8, 6, 10.5] and table["Score"].tolist() == [81.7, 60, 95]
    assert max(table.attrs["skipped"]) == 2 + bool(above) and not table.attrs["remarks"]


def test_a_best_student_called_max_stays(read):
    assert len(read("name,id,quiz,lab\nMax,,10,5\nAda,11,8,4\nBen,17,6,1\nCleo,12,9,3\n")) == 4


@pytest.mark.parametrize("top", ["TIME,2019,2020\ncountry,,", "SEX,Men,Women\nGEO (Labels),,"])
def test_a_bare_label_that_ends_the_header_is_no_row(read, top):
    table = read(f"{top}\nBelgium,1.5,2.5\nDenmark,4.2,:\nSpain,2.2,7.1\n")
    assert table.iloc[:, 1].tolist() == [1.5, 4.2, 2.2] and list(table.attrs["skipped"]) == [2]


def test_an_absent_first_student_stays_and_is_named(read):
    with pytest.warns(UserWarning, match="Line 2 has only a label"):
        assert read("name,quiz,lab\nZoe,,\nAda,8,4\nBen,6,1\n")["name"][0] == "Zoe"


def test_an_infinite_value_is_named_by_its_line(read):
    with pytest.warns(UserWarning, match="line 3 has 'inf'"):
        read("a\n1\ninf\n2\n4\n")


def test_a_message_counts_the_lines_inside_cells(read):
    with pytest.warns(UserWarning, match="line 22 has '9O'"):
        table = read("note,g\n" + '"two\nlines",1\n' * 10 + "x,9O\ny,3\n")
    assert table["note"][0] == "two\nlines"


@pytest.mark.parametrize("cause", REFUSED)
def test_is_refused_with_the_cause(read, cause):
    with pytest.raises(ValueError, match=f"table.csv: .*{cause}"):
        read(REFUSED[cause])


def test_options_settle_what_is_ambiguous(read):
    assert read(REFUSED["decimal comma"], decimal=",").to_dict("list") == {"depth": [2.5, 10.75]}
    assert read("a;b\n1.500;2\n20;3\n", decimal=",")["a"].tolist() == [1500, 20]
    assert read("1,2\n3,4\n", header=True).to_dict("list") == {"1": [3], "2": [4]}
    assert list(read("a,b\nc,d\n1,2\n", header=2)) == ["c", "d"]
    assert read("a,b\nc,d\n", header=False).shape == (2, 2)


def test_headers(read):
    assert read("1.5,2\n3,4\n").to_dict("list") == {"column 1": [1.5, 3], "column 2": [2, 4]}
    assert len(read("Survey\n1.5,\n3,4\n5,6\n")) == 3
    assert list(read("land,2020,2021\nA,3,4\nB,5,6\n")) == ["land", "2020", "2021"]
    assert read("Title\nx\n1\n2\n3\n").to_dict("list") == {"x": [1, 2, 3]}
    assert list(read(",kind\n1,oak\n2,elm\n")) == ["column 1", "kind"]
    assert read("name,title\nA,1984\n" + "B,Catch 22\nC,Emma\n" * 9).shape == (19, 2)
    with pytest.warns(UserWarning, match="Line 1 became the header"):
        assert list(read(",7,3\nx,1.5,2\ny,3,4\n")) == ["column 1", "7", "3"]
    assert list(read(",a,a\n0,1,2\n")) == ["column 1", "a", "a (2)"]


def test_a_late_first_fraction_decides_the_decimal_mark(read):
    assert read("a;b\n" + "1;2\n" * 1000 + "3,5;4\n")["a"].iloc[-1] == 3.5


def test_words_for_a_gap_are_gaps_among_numbers_and_labels_among_words(read):
    table = read("dose,group\n1,None\n2,NA\nNA,High\n,High\n")
    np.testing.assert_array_equal(table["dose"], [1, 2, np.nan, np.nan])
    assert table["group"].tolist() == ["None", "NA", "High", "High"]


@pytest.mark.parametrize("line, good", [(2, "1500"), (3, "20")])
def test_a_typo_is_named_and_spoils_only_its_column(read, line, good):
    message = f"'count'.*line {line} has '2O'"
    with pytest.warns(UserWarning, match=message):
        table = read(CLEAN.replace(good, "2O"))
    assert table["depth"].tolist() == EXPECTED["depth"]
    with pytest.raises(ValueError, match=message):
        lk.pick_columns(table, "count")


def test_xlsx_with_a_title_and_then_a_second_sheet(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "lakes.xlsx"
    for row in [["Lakes"], [], list(EXPECTED), *zip(*EXPECTED.values())]:
        book.active.append(row)
    notes = book.create_sheet("Notes")
    book.save(path)
    assert lk.read_table(path).to_dict("list") == EXPECTED
    notes.append(["measured in May"])
    book.save(path)
    with pytest.raises(ValueError, match=r"\['Sheet', 'Notes'\]"):
        lk.read_table(path)
    assert lk.read_table(path, sheet="Sheet").to_dict("list") == EXPECTED


def test_a_sheets_lines_are_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row, cells in enumerate([["land", 2020, 2021], ["A\nB", 1, 2], ["C", "3x", 4]], 4):
        for column, cell in enumerate(cells, 3):
            book.active.cell(row, column, cell)
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(UserWarning, match="'2020'.*line 6 has '3x'"):
        assert list(lk.read_table(tmp_path / "a.xlsx")) == ["land", "2020", "2021"]


@pytest.mark.parametrize("corner, message", [("BZ1000000", "farthest"), ("XFD1000000", "limit")])
def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(tmp_path, corner, message):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match=message):
        lk.read_table(tmp_path / "a.xlsx")


def test_a_zip_of_a_table_is_refused_by_name(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", CLEAN)
    with pytest.raises(ValueError, match="zip archive.*Unpack it"):
        lk.read_table(tmp_path / "a.zip")


def test_bundled_files_read_as_pandas_reads_them():
    path = lk.data.path("old_faithful")
    pd.testing.assert_frame_equal(lk.read_table(path), pd.read_csv(path, dtype=float))


def test_limits(tmp_path, read):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 150,000,000"):
        lk.read_table(tmp_path / "huge.csv")
    with pytest.raises(ValueError, match="rows and the limit is 5,000,000"):
        read("1\n" * 5_000_002)
    with pytest.raises(ValueError, match="different texts and the limit"):
        read("".join(f"a{i},b{i},c{i}\n" for i in range(3000)) * 1000)


def test_na_stays_a_label_where_only_some_text_needs_quotes(read):
    table = read('land,code,people\n"Korea, Rep.",KR,51.7\nNamibia,NA,3.0\nPeru,PE,34.2\n')
    assert table["code"].tolist() == ["KR", "NA", "PE"]
