import gzip
import re
import unicodedata
import zipfile
from collections import Counter

import openpyxl
import pytest

from benchbench import InputError

CLEAN = "source,target,weight\nAnn Lee,Bo,1.5\nBo,Zoë,2\nZoë,Ann Lee,1250\n"
CLEAN_GRAPH = "Ann Lee-Bo:1.5 Ann Lee-Zoë:1250 Bo-Zoë:2"
SURVEY = "name,friend1,friend2\nAnn,Bo,Cy\nBo,Ann,\nCy,,\nDi,Ann,Bo\nEd,,\n"
SURVEY_GRAPH = "Ann>Bo Ann>Cy Bo>Ann Di>Ann Di>Bo"

SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no last line end": str.rstrip,
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "sep line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "spaces": lambda text: text.replace(",", " , "),
    "quotes": lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"')[:-1],
    "header case": lambda text: text.split("\n")[0].upper() + text[text.index("\n") :],
    "empty rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "rows of spaces": lambda text: text.replace("\n", '\n  \n"", \n'),
    "title": lambda text: "Class 5b, spring\n\n" + text,
    "padded title": lambda text: "Class 5b,,\n" + text,
    "margin": lambda text: "," + text.replace("\n", "\n,"),
    "trailing delimiter": lambda text: text.replace("\n", ",\n"),
    "extra column": lambda text: text.replace("\n", ",seen\n").replace("seen", "note", 1),
    "decomposed": lambda text: unicodedata.normalize("NFD", text[:-16]) + text[-16:],
}


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize(("text", "graph"), [(CLEAN, CLEAN_GRAPH), (SURVEY, SURVEY_GRAPH)])
def test_ways_of_saving_give_the_clean_result(files, how, text, graph):
    network = files.read(SAVED[how](text))
    assert files.spelt(network) == graph
    assert network.names == files.read(text).names


@pytest.mark.parametrize(
    ("text", "settings", "graph"),
    [
        ("a b\nb c\n", {}, "a-b b-c"),
        ("a b\nb c\n", {"directed": True}, "a>b b>c"),
        ("1 2\t3\n2  3\t4\n", {}, "1-2:3 2-3:4"),
        ("a b 0,5\nb c 1,5\n", {}, "a-b:0.5 b-c:1.5"),
        ('"from" "to"\n"a x" "b"\n', {}, "a x-b"),
        ("# note\n1 2 # first\n#2 3\n3 4\n", {}, "1-2 3-4"),
        ("#a #b\n#b C#\n", {}, "#a-#b #b-C#"),
        ("#a,b\nb,%c\n", {}, "#a-b %c-b"),
        ("# source, target, time\n1,2,5\n2,3,6\n", {}, "1-2 2-3"),
        ("0 1 {'weight': 4}\n1 2 {}\n", {}, "0-1:4 1-2"),
        ("0 1 {}\n1 2 {'colour': 'red'}\n", {}, "0-1 1-2"),
        ("Id,Target,Source,Type\n0,b,a,Directed\n1,c,b,Undirected\n", {}, "a>b b>c c>b"),
        (",u,v\n0,5,6\n1,6,7\n", {}, "5-6 6-7"),
        ("u,v,year\n1,2,1990\n2,3,1991\n", {}, "1-2 2-3"),
        ("from,to,km,calls\na,b,2,3\nb,c,4,5\n", {"weight": "Calls"}, "a-b:3 b-c:5"),
        ("a,b,2,3\nb,c,4,5\n", {"weight": "4"}, "a-b:3 b-c:5"),
        ("a,b,-2\nb,c,x\n", {"weight": "false"}, "a-b b-c"),
        ("mon,a,b\ntue,b,a\n", {"columns": "2,3", "header": False}, "a-b"),
        ("Ann,Bo\nCy,Di\n", {"header": False}, "Ann-Bo Cy-Di"),
        ("Ann,Bo\nCy,Di\n", {"header": True}, "Cy-Di"),
        ("x,y\np,q\nCy,Di\n", {"header": 2}, "Cy-Di"),
        ("a:b\nb:c\n", {"delimiter": ":"}, "a-b b-c"),
        ('a,b,"1,250"\nb,c,0.5\n', {}, "a-b:1250 b-c:0.5"),
        ("a;b;1.250\nb;c;0,5\n", {}, "a-b:1250 b-c:0.5"),
        ("a;b;1.250\nb;c;2\n", {"decimal": "."}, "a-b:1.25 b-c:2"),
        ("% asym posweighted\n1 2 3 99\n2 1 4 98\n", {}, "1>2:3 2>1:4"),
        ("% bip unweighted\n1 1\n2 1\n", {}, "left 1-right 1 left 2-right 1"),
        ("7 007\n007 1\n", {}, "007-1 007-7"),
        ("1 1.0\n1 99999999999999999999\n", {}, "1-1.0 1-99999999999999999999"),
        ("0 1 2\n1 2 1\n0 2 3\n", {}, "0-1:2 0-2:3 1-2"),
        ("a,b,weight\na,b,1\nb,c,2\n", {}, "a-b b-c:2"),
        ("Class 5, spring\nsource,target\na,b\n", {}, "a-b"),
        ("Class 5\n\na,b,1 250\nb,c,2\n", {}, "a-b:1250 b-c:2"),
        # Matrices.
        ("0e0 1e0 0e0\n1e0 0e0 2e0\n0e0 2e0 0e0\n", {}, "1-2 2-3:2"),
        (",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n", {}, "a-b b-c:2"),
        (",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n", {"directed": True}, "a>b b>a b>c:2 c>b:2"),
        ("who,c,b,a\na,0,1,0\nb,1,0,0\nc,0,0,0\n", {}, "a>b b>c"),
        ("a,b,c\n0,1,0\n0,0,1\n0,0,0\n", {}, "a>b b>c"),
        ("a b c\na 0 1 0\nb 0 0 1\nc 0 0 0\n", {}, "a>b b>c"),
        ("a,0,1,0\nb,0,0,1\nc,0,0,0\n", {}, "a>b b>c"),
        ("0 1 1\n1 0 0\n1 0 0\n", {}, "1-2 1-3"),
        (",0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0\n", {}, "0>1 1>2"),
        ("0,1,2\n0,1,0\n0,0,1\n0,0,0\n", {}, "0>1 1>2"),
        (",a,b,c\na,-,x,\nb,,-,x\nc,x,,-\n", {}, "a>b b>c c>a"),
        (",a,b,c\na,0\nb,1,0\nc,0,2,0\n", {}, "a-b b-c:2"),
        (",A,B,C,sex\na,0,1,0,f\nb,0,0,1,m\nc,0,0,0,f\n", {"format": "matrix"}, "a>b b>c"),
        ('"","a.x","X7"\n"a x",0,1\n"7",0,0\n', {"format": "matrix"}, "a x>7"),
        # Surveys.
        ('name,friend1,friend2\na,"Lee, b",\nb,a,\n', {"unmatched": "keep"}, "a>Lee, b b>a"),
        ("name,best friend\na,b\nb,a\nc,\n", {}, "a>b b>a"),
        ("이름,친구1,친구2\na,b,\nb,a,\nc,,\n", {}, "a>b b>a"),
        ("Ann,Bo,Cy\nBo,Ann\nCy\n", {}, "Ann>Bo Ann>Cy Bo>Ann"),
        (
            "이름,첫째,둘째\n민준,서연,지호\n서연,민준,\n지호,,\n",
            {},
            "민준>서연 민준>지호 서연>민준",
        ),
        ("id,age,pick1,pick2\n1,2,2,3\n2,3,1,\n3,3,,\n", {}, "1>2 1>3 2>1"),
        ('name,friends\na,"b, c"\nb,a;c\nc,\n', {}, "a>b a>c b>a b>c"),
        ("name,friend1,friend2\na,b,NA\nb,-,a\n", {}, "a>b b>a"),
        ("name,friend1,friend2\na,NA,\nNA,,a\n", {}, "NA>a a>NA"),
        ("When,Your name,1st,2nd\n9:00,a,b,c\n9:01,b,c,a\n9:02,c,,\n", {}, "a>b a>c b>a b>c"),
        ("name,friend1,rank1,friend2,rank2\na,b,1,c,2\nb,a,1,,\nc,,,,\n", {}, "a>b a>c b>a"),
        ("name,like,least\na,b,c\nb,a,c\nc,a,b\n", {"columns": [1, "like"]}, "a>b b>a c>a"),
        ("name,friend\na,b\na,c\n", {}, "a-b a-c"),
    ],
)
def test_layouts(files, text, settings, graph):
    assert files.spelt(files.read(text, **settings)) == graph


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        ("", {}, "empty"),
        ("source,target\n", {}, "no rows"),
        ("Ann,Bo\nCy,Di\n", {}, "line 1 .* `header`"),
        ("a,y\nsource,target\na,b\n", {}, "`header: 2`"),
        ("NA,null\n007,7\n1e5,True\nC#,Bo\n", {}, "`header`"),
        ("4 3\n0 1\n1 2\n2 3\n", {}, "line 1 may be an edge, or the numbers"),
        ("1,2,3\n2,1,3\n3,1,2\n4,1,2\n", {}, "`format` to edges or survey"),
        ("20 454 640\n20 1 939\n40 454 1\n60 640 1\n", {}, r"`columns: \[2, 3\]`"),
        ("a,b,50%\nb,c,20%\n", {}, "line 1: the weight '50%'"),
        ("from,to,km\na,b,2\nb,c,4\n", {}, "`weight: km`"),
        ("1 2 1200000000\n2 3 1200000007\n", {}, "`weight: 3`"),
        ("Ann Lee Bo\nAnn Cy Di\n", {}, "line 1: the weight 'Bo'"),
        (
            "day,a,b\nmon,x,y\ntue,y,x\n",
            {"header": True, "format": "edges"},
            r"`columns: \[2, 3\]`",
        ),
        ("1,2,3,4\n2,1,3,4\n3,4,1,2\n4,2,2,3\n", {}, "`format`"),
        ("a;b;1.250\nb;c;2\n", {}, "line 1: .*'1.250'.* `decimal`"),
        ("1 2 2\n2 3 nan\n", {}, "line 2: .*nan"),
        ("1 2 2\n2 3 inf\n", {}, "line 2: .*inf"),
        ("a,b,2\nb,c,heavy\n", {}, "line 2: the weight 'heavy'"),
        ("a,b,2\nb,c\n", {}, "line 2: the weight is blank"),
        ("a,b,0\nb,c,0\nc,a,0\n", {}, "modularity is undefined"),
        ("a,b,1e308\nb,c,1e308\n", {}, "too large"),
        ("1 2\n2 3\n4\n", {}, "line 3 has no name"),
        ("1 2\n2 3 4\n", {}, "line 2 has 3 cells"),
        ("from,to\na,Lee, Ann\n", {}, "line 2 has 3 cells"),
        ('from,to\na,"b\nb,c\n', {}, "line 2 has a quote"),
        ("from,to\na,b\nfrom,to\nb,c\n", {}, "line 3 repeats the header"),
        ("from,to\na,#N/A\n", {}, "line 2 has #N/A"),
        ("1 2\n" * 20_000, {"format": "matrix"}, "2 columns, but 20000 rows"),
        ("from,to" + ",x" * 3000 + "\na,b\n", {}, "3,002 columns, but the limit"),
        ("from,to,weight\n" + "a,b,\n" * 1500 + "b,c,2\n", {}, "line 2: the weight is blank"),
        ("source,weight\na,1\n", {}, "`columns`"),
        ("# n=4 m=3\n0 1\n1 2\n", {}, "line 3: it has 2 edges .* states 3"),
        ("# n=99999999999 m=1\n0 1\n", {}, "the limit is"),
        (",a,b,c\na,0,1,0\nb,1,0,1\n", {}, "'c' .a column with no row"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0", {}, "line 4 is short"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nd,0,1,0\n", {}, "line 4 is for 'd'"),
        (SURVEY + "#REF!,Cy,\n", {}, "line 7 has no name"),
        (SURVEY + "Flo,#REF!,\n", {}, "'#REF!' .named once"),
        (SURVEY + "Bo,Cy,\n", {}, "line 3 and line 7 are both for 'Bo'"),
        ("name,like1,like2,no1,no2\na,b,,c,\nb,a,c,c,a\nc,a,b,,b\n", {}, r"`columns: \[1, 2, 3\]`"),
        ("name,likes most,likes least\na,b,c\nb,a,c\nc,a,b\n", {}, "`columns"),
        (SURVEY, {"weight": True}, "no weights"),
        (CLEAN, {"weight": "wieght"}, "did you mean 'weight'"),
        (CLEAN, {"sheet": "one"}, "`sheet` has no effect"),
        (CLEAN, {"encoding": "klingon"}, "'klingon' is unknown"),
        (CLEAN, {"format": "pajak"}, "did you mean 'pajek'"),
        (CLEAN, {"colums": [1, 2]}, "did you mean 'columns'"),
        ("*Vertices 2\n*Edges\n1 2\n", {"header": True}, "`format` to pajek"),
        ('{"nodes": []}', {}, "JSON"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals_name_the_place_and_the_fix(files, text, settings, words):
    with pytest.raises(InputError, match=words):
        files.read(text, **settings)


def test_names_stay_as_typed(files):
    names = ["NA", "null", "007", "7", "1e5", "True", "C#", "김민준", "=1+1", "</script><b>x"]
    ring = "".join(f"{a},{b}\n" for a, b in zip(names, names[1:] + names[:1], strict=True))
    assert files.read(ring).names == names


def test_nodes_follow_first_appearance_unless_the_file_numbers_them(files):
    assert files.read("0 3\n3 4\n0 4\n1 2\n2 5\n1 5\n").names == list("034125")
    assert files.read("900 3\n3 40\n").names == ["900", "3", "40"]
    assert files.read("# n=5 m=2\n3 1\n1 0\n").names == list("01234")


@pytest.mark.parametrize("prefix", ["", "n", "user_number_"])
@pytest.mark.parametrize("delimiter", " ,")
@pytest.mark.parametrize("odd", ["7", "007", "+7", "7.0", " 7", "é", "9" * 18, "9" * 40])
def test_long_lists_read_as_a_plain_loop_does(files, prefix, delimiter, odd):
    rows = [
        (f"{prefix}{row % 97}", f"{prefix}{row * row % 89}", row / 8 + 1) for row in range(1100)
    ]
    rows += [(odd, f"{prefix}1", 2), (f"{odd}1", f"{prefix}1", 2)]
    network = files.read(
        "".join(delimiter.join(map(str, row)) + "\n" for row in rows), directed=True
    )
    expected = Counter()
    for source, target, weight in rows:
        expected[source.strip(), target] += weight
    assert files.edges(network) == expected
    assert network.names == list(dict.fromkeys(name for pair in expected for name in pair))


def test_a_fault_deep_in_a_long_file_has_its_line(files):
    lines = [f"n{row},n{row + 1},2" for row in range(20_000)]
    assert files.read("\n".join(lines)).graph.n_edges == 20_000
    lines[15_000] = "n1,n7,inf"
    assert "line 15001:" in files.refusal("\n".join(lines))
    lines[12_000] = "n1"
    assert "line 12001 " in files.refusal("\n".join(lines))


def test_a_survey_of_a_whole_school_is_still_a_survey(files):
    rows = "".join(f"p{i},p{(i + 1500) % 3000},p{(i + 7) % 3000}\n" for i in range(3000))
    assert files.read("name,friend1,friend2\n" + rows).graph.n_edges == 6000


def test_another_encoding_needs_the_option_or_a_byte_order_mark(files):
    text = "from,to\n민준,서연\n"
    assert "`encoding`" in files.refusal(text.encode("cp949"))
    assert files.read(text.encode("cp949"), encoding="cp949").names == ["민준", "서연"]
    for encoding in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le"):
        assert files.read(f"\ufeff{text}".encode(encoding)).names == ["민준", "서연"]


def test_gzip(files):
    assert files.spelt(files.read(CLEAN, "g.csv.gz")) == CLEAN_GRAPH
    assert "cut short" in files.refusal(gzip.compress(CLEAN.encode())[:-9], "g.csv.gz")
    assert "unpacks to more" in files.refusal(gzip.compress(b"1 2\n" * 6_000_000, 3), "g.gz")


def test_workbook_cells_are_read_as_shown(files):
    path = files.write(
        "g.xlsx", [["Title"], [], [None, "From", "To", "Weight"], [None, 7, 7.0, 0.5]]
    )
    book = openpyxl.load_workbook(path)
    book.active["B4"].number_format = "000"
    book.save(path)
    assert files.spelt(files.load(path)) == "007-7:0.5"


def test_workbook_sheets(files):
    spring, autumn = [["from", "to"], ["a", "b"]], [["from", "to"], ["a", "c"]]
    assert files.spelt(files.read({"Notes": [["Read me"]], "Spring": spring}, "g.xlsx")) == "a-b"
    both = {"Spring": spring, "Autumn": autumn, "Pupils": [["name"], ["a"], ["c"], ["z"]]}
    assert "`sheet`" in files.refusal(both, "g.xlsx")
    assert "did you mean 'Autumn'" in files.refusal(both, "g.xlsx", sheet="autum")
    assert files.read(both, "g.xlsx", sheet="2", nodes="g.xlsx#Pupils").names == ["a", "c", "z"]


def test_a_formula_is_read_as_its_saved_value(files):
    plain = files.write("plain.xlsx", [["from", "to", "weight"], ["a", "b", "=1+2"]])
    saved = files.folder / "saved.xlsx"
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(saved, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, re.sub(rb"<v ?/>|<v></v>", b"<v>3</v>", source.read(name)))
    assert files.spelt(files.load(saved)) == "a-b:3"


def test_bad_workbooks(files):
    assert "B2 is a formula" in files.refusal([["from", "to"], ["a", "=A2"]], "g.xlsx")
    assert "row 2: " in files.refusal([["from", "to", "weight"], ["a", "b", "x"]], "g.xlsx")
    assert "not an .xlsx" in files.refusal(b"from,to\n", "g.xlsx")
    assert "save it as .xlsx" in files.refusal(b"x", "g.xls")
    path = files.write("big.xlsx", [["from", "to"], ["a", "b"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 21_000_000)
    assert "unpacks to more" in files.refusal(path.read_bytes(), "g.xlsx")
