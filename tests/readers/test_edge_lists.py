"""Edge lists as programs print them and people type them."""

import re

import pytest

PAIRS = [(1, 2), (2, 3), (1, 3), (3, 4), (4, 5)]
NAMES = {"numbers": " 12345", "words": ["", "Al", "Bo", "Cy", "Di", "Ed"]}


def typed(line, names):
    return "".join(line.format(names[a], names[b], w=a + 1) + "\n" for a, b in PAIRS)


def graph(names, mark="-", weighted=False):
    return " ".join(
        f"{names[a]}{mark}{names[b]}" + f":{a + 1}" * weighted for a, b in sorted(PAIRS)
    )


@pytest.mark.parametrize("kind", NAMES)
@pytest.mark.parametrize(
    "line",
    [
        *("({}, {})", "({},{}),", "[{}, {}]", "{{{}, {}}}", "('{}', '{}')", '["{}", "{}"],'),
        *(
            "({} {})",
            "({}, {}, {w})",
            "({}, {}, {{'weight': {w}}})",
            "(np.int64({}), np.int64({}))",
        ),
        *("{} {};", "{} {},", "{} {}.", "{},{};", "{} {} {w};", "{}\t{};", "{} {} ;"),
        *("{} -- {}", "{}--{}", "{} -- {};", "{} - {}", "{}-{}", "{} <-> {}", "{} -- {} {w}"),
        *("{} -> {}", "{}->{}", "{} → {}", "{1} <- {0}", "{} -> {} [weight={w}];", "{} -> {}: {w}"),
        *("{} pp {}", "{},knows,{}", "{}\tpp\t{}\t{w}", "{},--,{}", "{},->,{}", "{} | {}"),
    ],
)
def test_punctuation_and_links_are_no_part_of_names_or_weights(files, line, kind):
    mark = ">" if re.search("(?<!<)->|→|<- ", line) else "-"
    expected = graph(NAMES[kind], mark, "{w}" in line)
    assert files.spelt(files.read(typed(line, NAMES[kind]), "g.txt")) == expected


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("'a','b c'\n'b c','d'\n", "a-b c b c-d"),
        ("# Al\nBo 2\n# Bo\nCy 3\n", "Al-Bo:2 Bo-Cy:3"),
        ("1 Al\n2 Bo\n#\n1 2\n", "Al>Bo"),
        ("#x.py\n# GMT Mon\n# \n1 2 3\n2\n3\n", "1-2 1-3"),
        ("[(1, 2), (2, 3)]", "1-2 2-3"),
        ("[[1 2]\n [2 3]]", "1-2 2-3"),
        ("[\n  [1, 2],\n  [2, 3]\n]", "1-2 2-3"),
        ("[('a', 'b', {'weight': 2}), ('b', \"O'Neil\", {})]", "O'Neil-b a-b:2"),
        ("Al Wu -> Bo Li\nBo Li -- Cy\n", "Al Wu>Bo Li Bo Li>Cy Cy>Bo Li"),
        ("Gene 1 -- Gene 2\nGene 2 -- Gene 3\n", "Gene 1-Gene 2 Gene 2-Gene 3"),
        ("from,to\nA - 1,A - 2\nA - 2,A - 3\n", "A - 1-A - 2 A - 2-A - 3"),
        ("GO: 1,GO: 2\nGO: 2,GO: 3\n", "GO: 1-GO: 2 GO: 2-GO: 3"),
        ("IL-1 IL-2\nIL-2 IL-3\n", "IL-1-IL-2 IL-2-IL-3"),
        ("(a),(b)\n(b),(c)\n", "(a)-(b) (b)-(c)"),
        ("a hub 2\nb hub 3\n", "a-hub:2 b-hub:3"),
        ("Ann,Bo\nAnn,Cy\nDi,Ed\nEd,Flo\n", "Ann-Bo Ann-Cy Di-Ed Ed-Flo"),
        ("from,to\n1,2.0\n2,3.0\n", "1-2 2-3"),
        ("1.000e+00 2.000e+00\n2.000e+00 1.000e+01\n", "1-2 10-2"),
        ('"from" "to"\n"1" 5 6\n"3" 6 7\n', "5-6 6-7"),
        ("a,b,directed\nb,c,directed\n", "a>b b>c"),
        ("u,v,how\n1,2,Directed\n2,3,Undirected\n", "1>2 2>3 3>2"),
        ("SUID,name,weight\n7,a x (interacts with) b,2\n9,b (pp) c,3\n", "a x-b:2 b-c:3"),
    ],
)
def test_readings(files, text, spelt):
    assert files.spelt(files.read(text, "g.txt")) == spelt


@pytest.mark.parametrize("counts", ["5 5 5", "5 5", "5"])
@pytest.mark.parametrize("line", ["{} {}", "{} {} {w}"])
def test_a_first_line_of_counts_is_no_edge(files, counts, line):
    text = f"{counts}\n{typed(line, NAMES['numbers'])}"
    assert "`header: true`" in files.refusal(text)
    assert files.spelt(files.read(text, header=True)) == graph(NAMES["numbers"], "-", "w" in line)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("name,gender\nAl,m\nBo,m\nCy,f\n", "node table"),
        ("node,community\n0,0\n1,0\n2,1\n3,1\n", "node table"),
        ("Id,Label\n1,Al\n2,Bo\n3,Cy\n", "node table"),
        ("id,label,group\n1,Al,1\n2,Bo,1\n3,Cy,2\n", "node table"),
        ("name,age,height\nAl,9,130\nBo,10,141\nCy,9,135\n", "node table"),
        ("<1 2>\n<2 3>\n<1 3>\n<3 4>\n", "punctuation"),
        ("e(1,2)\ne(2,3)\ne(1,3)\n", "punctuation"),
        ("a=1 b=2\na=2 b=3\na=1 b=3\na=3 b=4\n", "punctuation"),
        ("1 likes 2\n2 hates 3\n3 likes 1\n", r"`columns: \[1, 3\]`"),
        ("1 0 2\n2 0 3\n3 0 1\n3 0 4\n4 0 5\n", r"`columns: \[1, 3\]`"),
        ("e 1 2\ne 2 3\ne 1 3\n", r"`columns: \[2, 3\]`"),
        ("from,to\na,b; c\nb,c\nb,a\n", "lists several"),
        ("1 2;\n2 3\n1 3;\n3 4\n4 5\n", "'2;' has punctuation"),
        ("a -> b -> c\nc -> d\nd -> a\n", "'b -> c' has punctuation"),
        ("from,to\na,b\nb,c\nc,a\nSumme,3\n", "line 5 looks like a total"),
        ("from,to\na,b\nb,-\n", "line 3 has - in place of a node"),
        ("from,to,question\na,b,work\nb,c,avoid\n", "never pooled"),
        ("from,to,Art\na,b,mag\nb,c,mag nicht\n", "never pooled"),
        ("from,to,x\na,b,sí\na,c,no\nb,c,sí\nb,a,no\nc,a,sí\nc,b,no\n", "never pooled"),
        ("from,to,weight\na,b,2\nb,c,3\nc,a,2\nSumme,alle,7\n", "line 5 looks like a total"),
        ("from,to,kind\na,b,+\nb,c,-\n", "never pooled"),
    ],
)
def test_tables_that_are_something_else(files, text, words):
    assert re.search(words, files.refusal(text))


def test_two_words_that_describe_nodes_are_no_questions(files):
    text = "from,to,sex\na,b,male\na,c,male\nb,c,female\n"
    assert files.spelt(files.read(text)) == "a-b a-c b-c"


@pytest.mark.parametrize("line", ["- {} -- {}", "{n}. {} - {}", "\u201c{}\u201d,\u201c{}\u201d"])
def test_list_marks_and_curly_quotes_are_no_part_of_names(files, line):
    pairs = enumerate([("Al", "Bo"), ("Bo", "Cy"), ("Al", "Cy")], 1)
    text = "".join(line.format(*pair, n=n) + "\n" for n, pair in pairs)
    assert files.spelt(files.read(text)) == "Al-Bo Al-Cy Bo-Cy"


@pytest.mark.parametrize(
    ("text", "graph"),
    [
        ("# Directed graph\n# Nodes: 3 Edges: 2\n2\t1\n1\t3\n", "1>3 2>1"),
        ("score,node1,node2\n5,a,b\n5,b,c\n", "a-b b-c"),
        ("# node1 node2 weight\na b 2\nb c 3\n", "a-b:2 b-c:3"),
    ],
)
def test_what_comments_and_numbered_headings_say(files, text, graph):
    assert files.spelt(files.read(text)) == graph


@pytest.mark.parametrize(("weight", "said"), [("2", False), ("2,5", True), ("2,500", True)])
def test_decimal_commas_are_mentioned_only_where_there_are_some(files, weight, said):
    network = files.read(f"source;target;weight\na;b;1\nb;c;{weight}\n")
    assert network.graph.weights.tolist() == [1, 2.5 if said else 2]
    assert ("Commas in weights are decimal marks." in network.notices) == said
