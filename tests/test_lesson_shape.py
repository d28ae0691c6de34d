"""The shape that every lesson shares, as docs/contributing.md describes it."""

import builtins
import re
import symtable
from collections import Counter
from pathlib import Path

import nbformat
import pytest

PATHS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
each_lesson = pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
each_topic = pytest.mark.parametrize("path", PATHS[1:], ids=lambda path: path.stem)

MOST_CORE_WORDS = 1500
EXPLORER = re.compile(r"lk\.(live|explore|workbench)\(")


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def core_of(path):
    cells = cells_of(path)
    further = [i for i, cell in enumerate(cells) if cell.source.startswith("## Going further")]
    return cells[: further[0]] if further else cells


def prose(cells):
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def words(text):
    text = re.sub(r"(?s)```.*?```|\$\$.*?\$\$|\]\(.*?\)|<.*?>", " ", text)
    return len(re.findall(r"\S*\w\S*", re.sub(r"\$.*?\$", "x", text)))


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


def is_exercise(cell):
    return "exercise" in cell.metadata.get("tags", [])


def is_explorer(cell):
    return cell.cell_type == "code" and bool(EXPLORER.search(cell.source))


def unbound_names(source):
    top = symtable.symtable(source, "cell", "exec")
    bound = {name.get_name() for name in top.get_symbols() if name.is_local()}
    used, scopes = set(), [top]
    for scope in scopes:
        scopes += scope.get_children()
        used |= {name.get_name() for name in scope.get_symbols() if name.is_global()}
    return used - bound - set(vars(builtins))


def slide_type(cell):
    return cell.metadata.slideshow.slide_type


@each_lesson
def test_it_opens_on_a_question_and_an_explorer(path):
    title, first = cells_of(path)[:2]
    assert title.source.startswith("# ") and "?" in title.source and words(title.source) <= 60
    assert is_explorer(first) and is_folded(first)


@each_lesson
def test_the_core_is_short(path):
    core = [cell for cell in core_of(path) if not is_exercise(cell)]
    assert words(prose(core)) <= MOST_CORE_WORDS
    assert sum(map(is_explorer, core)) <= 4


@each_lesson
def test_open_code_is_short_and_draws_nothing(path):
    code = [cell for cell in cells_of(path) if cell.cell_type == "code"]
    shown = [cell.source for cell in code if not is_folded(cell) and not is_exercise(cell)]
    lengths = [len(re.findall(r"(?m)^.*\S", source)) for source in shown]
    assert sum(lengths) <= 60 and max(lengths, default=0) <= 15
    assert [source for source in shown if "lk.figure" in source] == []


@each_lesson
def test_a_folded_cell_says_what_it_does_and_needs_no_other_cell(path):
    """So its picture comes to life even where the cells above it were edited or never run."""
    for cell in filter(is_folded, cells_of(path)):
        assert re.match(r"# \w.{10,88}\n", cell.source)
        assert unbound_names(cell.source) == set(), cell.source.splitlines()[0]


@each_lesson
def test_a_prediction_is_lettered_then_tried_then_answered_on_one_slide(path):
    cells = [cell for cell in cells_of(path) if slide_type(cell) not in ("notes", "skip")]
    asked = [i for i, cell in enumerate(cells) if "**Predict.**" in cell.source]
    assert asked and len(asked) == prose(cells_of(path)).count("<summary>Answer")
    for i in asked:
        question, experiment, answer, *following = cells[i : i + 4]
        letters = "".join(re.findall(r"(?m)^- \*\*([A-Z])\.\*\* ", question.source))
        assert letters in ("ABC", "ABCD"), question.source
        assert experiment.cell_type == "code" and experiment.outputs, question.source
        opening = rf"<details><summary>Answer</summary>\n\n\*\*[{letters}]\.\*\* "
        assert re.match(opening, answer.source), question.source
        assert slide_type(experiment) == slide_type(answer) == "fragment", question.source
        assert {*map(slide_type, [question, *following])} <= {"slide", "subslide"}


def test_no_letter_is_a_safe_guess():
    text = "".join(prose(cells_of(path)) for path in PATHS)
    right = Counter(re.findall(r"Answer</summary>\n\n\*\*([A-D])", text))
    assert max(right.values()) < 0.42 * right.total()


@each_lesson
def test_the_words_are_the_courses_own(path):
    text = prose(cells_of(path))
    unwanted = r"\bnotes\b|Run All|neighbour|colour|\bgrey|centre|\b(?:\d[\d,]*|\$[NK]\$) samples\b"
    by_color = r"\b(?:blue|orange|green|red|pink|black) (?:curve|line|dot|point|class|bar)"
    assert re.findall(f"(?i){unwanted}|{by_color}", text) == []


@each_topic
def test_the_scipy_or_scikit_learn_version_runs(path):
    """Each one ends by checking itself against the course's own result."""
    blocks = re.findall(r"(?s)```python\n(.*?)```", prose(cells_of(path)))
    versions = [code for code in blocks if re.search(r"from (scipy|sklearn)", code)]
    assert versions
    for code in versions:
        assert "assert " in code
        exec(code, {})


@each_topic
def test_it_ends_with_a_summary_and_the_textbooks(path):
    text = prose(core_of(path))
    assert "## Summary" in text and "Duda" in text and "Bishop" in text


def test_each_word_of_the_glossary_is_in_a_lesson_that_it_names():
    page = (PATHS[0].parent / "glossary.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| \*\*(.+?)(?: distance)?\*\*.*\| ([\d, ]+) \|$", page)
    texts = [prose(cells_of(path)).lower() for path in PATHS]
    assert len(rows) > 50
    for word, numbers in rows:
        places = [texts[int(number)] for number in numbers.split(",")]
        assert any(all(part in text for part in word.lower().split()) for text in places), word


def test_a_name_from_another_cell_is_noticed():
    assert unbound_names("import numpy as np\nf = lambda a: [np.sum(a, b) for _ in a]") == {"b"}


@each_lesson
def test_every_column_has_a_heading_for_a_screen_reader(path):
    headers = re.findall(r"(?m)^(\|.*)\n\|[-| :]+$", prose(cells_of(path)))
    assert [header for header in headers if re.search(r"\|\s*\|", header)] == []
