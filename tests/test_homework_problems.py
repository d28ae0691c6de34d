"""The problems hold for any seed, and a typical mistake earns part of the points.

Filling a master checks its solutions against the hidden tests, and asserts what its guides say.
"""

import functools
import re

import numpy as np
import pytest

import lecturekit as lk
from homework.filling import GUIDE, MASTERS, fill, hidden_tests

SEEDS = [1, 987654321]  # nbval runs a third
SETS = ["set1", "set2", "set3", "set4"]
# The problem, what the solution has, what a student writes in its place, and the points of 6.
MISTAKES = [
    ("1.1", "heights * priors", "heights", 3),
    ("1.1", "costs.T", "costs", 3),
    ("1.4", "offsets / len(rest)", "offsets / (len(rest) - 1)", 3),
    ("1.4", "np.delete(X, i, axis=0)", "X", 2),
    ("1.4", "np.sqrt(away", "(away", 2),
    ("1.5", "failed.sum()", "len(times)", 2),
    ("1.5", "np.log(mean)", "np.log10(mean)", 3),
    ("1.6", " - logs.max()", "", 5),
    ("1.6", " / sds", "", 3),
    ("1.6", "np.log(prior)", "0", 3),
    ("2.1", "np.floor", "np.trunc", 5),
    ("2.1", "(len(x) * h)", "len(x)", 3),
    ("2.1", "np.arange(m) * h / m", "[0]", 2),
    ("2.4", "np.minimum(apart, 24 - apart)", "apart", 2),
    ("2.4", "(h * np.sqrt(2 * np.pi))", "np.sqrt(2 * np.pi)", 1),
    ("2.5", "np.maximum(overlap, 0)", "overlap", 3),
    ("2.5", ".prod(axis=1)", ".mean(axis=1)", 2),
    ("2.6", "var(axis=0)", "var(axis=0, ddof=1)", 3),
    ("2.6", "grid[1] - grid[0]", "1", 4),
    ("3.2", "np.minimum(queries + r, high) - np.maximum(queries - r, low)", "2 * r + 0 * low", 1),
    ("3.2", "np.minimum(queries + r, high)", "queries + r", 4),
    ("3.4", "np.maximum(x0 - r, 0)", "x0 - r", 3),
    ("3.4", " / m", "", 2),
    ("3.5", "patients != patient", "(X != row).any(axis=1)", 3),
    ("3.5", "votes[label] <=", "votes[label] <", 3),
    ("3.7", "to_bisectors.min()", "to_bisectors[((others - query) ** 2).sum(1).argmin()]", 3),
    ("4.2", "X.std(axis=0)", "1", 3),
    ("4.2", "queries / spread", "queries / queries.std(axis=0)", 5),
    ("4.2", ">= needed", "> k / 2", 1),
    ("4.4", "[*chosen, j]", "[j]", 2),
    ("4.5", "weights * poisson", "poisson", 2),
    ("4.5", "counts @ r / sizes", "counts @ r / len(counts)", 2),
    ("4.7", "reshape(8, 8), 1)", "reshape(8, 8), 1, mode='wrap')", 4),
    ("4.7", "for j in range(3)", "for j in range(3) if 1 in (i, j)", 3),
]
filled = functools.cache(lambda name, seed: fill(MASTERS / f"{name}.ipynb", seed, []))


def cell_of(notebook, name):
    return next(cell for cell in notebook.cells if cell.id == name)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("problem", "right", "wrong", "points"), MISTAKES)
def test_a_typical_mistake_earns_part_of_the_points(problem, right, wrong, points, seed):
    notebook, hidden_tests.stored = filled(f"set{problem[0]}", seed)
    solution = cell_of(notebook, f"answer-{problem.replace('.', '-')}").source
    assert right in solution
    names = {"np": np, "lk": lk}
    exec(solution.replace(right, wrong), names)
    assert hidden_tests.score(problem, names[re.search(r"def (\w+)", solution)[1]]) == points


@pytest.mark.parametrize("name", SETS)
def test_an_answer_that_ignores_its_input_earns_nothing(name):
    _, hidden_tests.stored = filled(name, SEEDS[0])
    for problem in hidden_tests.stored:
        for constant in [None, 0, (0, 0), [], np.nan, "six", ...]:
            assert hidden_tests.score(problem, lambda *_, c=constant: c) == 0, (problem, constant)


@pytest.mark.parametrize("name", SETS)
def test_the_seed_changes_every_written_problem_and_every_hidden_test(name):
    (one, its_tests), (other, other_tests) = (filled(name, seed) for seed in SEEDS)
    guides = [cell.id for cell in one.cells if GUIDE in cell.metadata.get("tags", [])]
    assert len(guides) == 3 and len(its_tests) == 4
    for cell in guides + [guide.replace("guide", "question") for guide in guides]:
        assert cell_of(one, cell).source != cell_of(other, cell).source, cell
    assert all(repr(its_tests[problem]) != repr(other_tests[problem]) for problem in its_tests)


@pytest.mark.parametrize("name", SETS)
def test_the_points_agree_in_the_question_the_guide_and_the_gradebook(name):
    notebook, _ = filled(name, SEEDS[0])
    for cell in notebook.cells:
        assert not {"«", "»"} & set(cell.source)
        if points := cell.metadata.get("nbgrader", {}).get("points"):
            number = cell.id.partition("-")[2]
            question = cell_of(notebook, f"question-{number}").source
            assert f"· {points} points*" in question
            if cell.cell_type == "markdown":
                asked = list(map(int, re.findall(r"\*\((\d) points?\)\*", question)))
                guide = cell_of(notebook, f"guide-{number}").source.split("\n- ")[1:]
                assert asked == [part.count("*1 point:*") for part in guide], number
                assert sum(asked) == points


def test_the_sets_cover_the_course():
    text = "\n".join(cell.source for name in SETS for cell in filled(name, SEEDS[0])[0].cells)
    assert set(map(int, re.findall(r"\*Lesson (\d+) ·", text))) == {*range(1, 14), 15}


def test_choosing_lessons_drops_problems_and_leaves_the_others_numbers():
    short, tests = fill(MASTERS / "set3.ipynb", SEEDS[0], [7, 10])
    questions = [cell for cell in short.cells if cell.id.startswith("question")]
    assert [cell.id[-3:] for cell in questions] == ["3-1", "3-6", "3-7"] and list(tests) == ["3.7"]
    assert all(cell == cell_of(filled("set3", SEEDS[0])[0], cell.id) for cell in questions)


def test_a_master_whose_solution_fails_its_tests_is_not_released(tmp_path):
    text = (MASTERS / "set1.ipynb").read_text("utf-8").replace("heights * priors", "heights")
    (tmp_path / "set1.ipynb").write_text(text, "utf-8")
    with pytest.raises(ValueError, match="misses test-1-1's 6 points"):
        fill(tmp_path / "set1.ipynb", 0, [1])
