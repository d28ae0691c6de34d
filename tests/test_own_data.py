"""The workbench and its explorers, on data with the usual troubles."""

import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from explorer_audit import audit

import lecturekit as lk
from lecturekit.display.view import View
from lecturekit.own_data.methods import METHODS
from lecturekit.own_data.upload import store

rng = np.random.default_rng(0)
LABELS = rng.choice(["_under", "$x^$", "<b>"], 90)
NOISE = rng.normal(size=90) + 3 * (LABELS == "<b>")
TABLE = pd.DataFrame(
    {
        "$time^$": 1.7e9 + np.r_[NOISE[:-1], 1e6],
        "tiny": 1e-12 * rng.normal(size=90),
        "clusters": NOISE + 5000 * (LABELS == "<b>"),
        "income": np.r_[np.zeros(20), rng.lognormal(9, 2, 70)],
        "<i>kind</i>": LABELS,
    }
)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("it's &lt;.csv", index=False)
    bench = lk.workbench("it's &lt;.csv", label="<i>kind</i>")
    yield bench
    bench.close()


def curve_of(explorer, **values):
    explorer.render(**values)
    return [line for line in explorer.fig.axes[0].lines if not line.get_gid()][-1].get_data()


@pytest.mark.parametrize("y", [None, "tiny"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_works_and_its_code_reproduces_it(bench, method, y):
    bench.menus["y"].value, bench.menus["method"].value = y, method
    assert bench.status.value == ""
    assert audit(bench.view) == []
    names = {}
    exec(bench.code.value, names)
    assert names["explorer"].render() == bench.view.explorer.render()
    assert names["model"].d == bench.data.d


@pytest.mark.parametrize("method", ["Parzen", "histogram", "K-NN density", "mixture"])
@pytest.mark.parametrize("x", ["tiny", "income"])
def test_the_codes_comment_gives_the_height_of_the_curve(bench, method, x):
    bench.menus["x"].value, bench.menus["method"].value = x, method
    places, heights = curve_of(bench.view.explorer)
    at = heights.argmax()
    q = places[at : at + 2].mean() if method == "histogram" else places[at]
    exec(bench.code.value, names := {"q": [10**q if bench.log.value else q]})
    assert eval(bench.code.value.split("at q: ")[1], names) == pytest.approx([heights[at]])


def test_the_codes_comment_in_the_plane(bench):
    bench.menus["x"].value, bench.menus["y"].value = "tiny", "clusters"
    bench.menus["method"].value = "K-NN density"
    exec(bench.code.value, names := {"q": [0, 0]})
    rows, k = bench.data.X / bench.data.scale, bench.view.explorer.values["k"]
    area = np.pi * np.sort((rows**2).sum(axis=1))[k - 1] * bench.data.scale.prod()
    height = eval(bench.code.value.split("at q: ")[1], names)
    assert height == pytest.approx([(k - 1) / (90 * area)])


def test_the_preview_shows_rows_names_and_every_skipped_line(bench):
    Path("a.csv").write_text("<i>Trees\nname,<b>girth\na,1\nb,5\nc,2\nd,7.5\nSumme,15.5\n")
    bench.open(Path("a.csv"))
    for part in ["4 rows", "&lt;b&gt;girth", "7.5", "1: &lt;i&gt;Trees", "7: Summe,15.5"]:
        assert part in bench.preview.value
    bench.reading["last_line"].value = "7"
    assert "5 rows" in bench.preview.value and "last_line=7" in bench.code.value


def test_a_workbook_asks_for_its_sheet_at_the_menu(bench):
    with pd.ExcelWriter("two.xlsx") as book:
        for name in ["May", "June"]:
            TABLE.to_excel(book, sheet_name=name)
    bench.open(Path("two.xlsx"))
    assert "Choose a sheet above" in bench.status.value and "sheet=" not in bench.status.value
    assert bench.reading["sheet"].label == "choose a sheet"
    bench.reading["sheet"].label = "June"
    assert "sheet='June'" in bench.code.value


def test_a_long_tail_opens_on_a_log_axis_with_the_density_of_the_logarithm(bench):
    table = pd.DataFrame({"x": 10 ** lk.Gaussian(4, 1).sample(4000)})
    explorer = lk.explore(lk.pick_columns(table, "x"), "Parzen")
    places, heights = curve_of(explorer)
    np.testing.assert_allclose(heights, lk.Gaussian(4, 1).pdf(places), atol=0.04)
    ticks = {t.get_text(): t.get_position()[0] for t in explorer.fig.axes[0].get_xticklabels()}
    assert ticks["10,000"] == 4
    bench.menus["x"].value = "income"
    assert bench.log.value
    bench.log.value = False
    assert "log" not in bench.view.explorer.fig.axes[0].get_xlabel()
    bench.menus["x"].value, bench.log.value = "tiny", True
    assert "negative values" in bench.status.value


@pytest.mark.parametrize("method", ["Parzen", "histogram", "mixture"])
def test_a_pile_of_zeros_is_a_bar_and_the_curve_has_the_rest_of_the_area(method):
    table = pd.DataFrame({"x": np.r_[np.zeros(300), lk.Gaussian(200, 900).sample(200).round()]})
    explorer = lk.explore(lk.pick_columns(table, "x"), method)
    places, heights = curve_of(explorer)
    assert np.trapezoid(heights, places) == pytest.approx(0.4, abs=0.01)
    assert explorer.fig.axes[1].patches[0].get_height() == pytest.approx(60)


def test_an_error_stands_beside_guessing_and_spellings_are_one_class():
    kinds = ["oak"] * 5 + ["Oak", "elm", "elm "]
    data = lk.pick_columns(pd.DataFrame({"x": range(8), "y": kinds}, dtype=object), "x", "y")
    readout = lk.explore(data, "K-NN classifier").render().readout
    assert "always guessing 'oak' errs 25.0%" in readout and "'Oak' counts as 'oak'" in readout
    genes = pd.DataFrame({"x": range(6), "y": ["AA", "Aa", "aa"] * 2})
    assert len(set(lk.pick_columns(genes, "x", "y").y)) == 3


@pytest.mark.parametrize(
    "values, claim",
    [([137, 590, 1213, 2741], []), ([2.5, 5.1, 7.6, 10.2, 12.7], []), ([1.5, 2, 3, 3.5], ["0.5"])],
)
def test_a_rounding_step_is_claimed_only_if_the_values_lie_on_it(values, claim):
    data = lk.pick_columns(
        pd.DataFrame({"x": np.repeat([0, *values], [30] + [8] * len(values))}), "x"
    )
    assert re.findall(r"rounded to (\S+)", lk.explore(data, "Parzen").render().readout) == claim


def test_parzen_opens_where_bandwidth_puts_it():
    for x in [lk.data.marron_wand("claw").sample(2000), lk.data.old_faithful().waiting]:
        explorer = lk.explore(lk.pick_columns(pd.DataFrame({"x": x}), "x"), "Parzen")
        assert explorer.opening["h"] == pytest.approx(lk.bandwidth(x, "lscv"))


def test_a_map_states_the_width_that_it_draws():
    explorer = lk.explore(lk.pick_columns(TABLE, ["clusters", "tiny"]), "Parzen", h=1e-6)
    half_cell = np.ptp(explorer.fig.axes[0].get_xlim()) / 180
    assert f"h = {half_cell:.3g} along clusters" in explorer.render().readout


def test_a_saved_figure_states_its_method_and_setting(tmp_path):
    explorer = lk.explore(lk.pick_columns(TABLE, "tiny"), "K-NN density", k=12)
    before = explorer.render()
    explorer.save(tmp_path / "a.svg")
    assert "K-NN density on tiny: K = 12 of 90" in (tmp_path / "a.svg").read_text("utf-8")
    assert explorer.render() == before


@pytest.mark.filterwarnings("error:Glyph")
def test_a_letter_that_the_usual_font_lacks_comes_from_another():
    """matplotlib's own STIX has this one, so the machine's fonts do not matter."""
    with matplotlib.rc_context({"font.family": ["DejaVu Sans"]}):
        data = lk.pick_columns(TABLE.rename(columns={"tiny": "の"}), "の")
        assert len(lk.explore(data, "Parzen").fig.axes[0].xaxis.label.get_fontfamily()) == 2


def test_users_text_stays_text(bench):
    bench.menus["method"].value = "Gaussian classifier"
    shown = [text.get_text() for text in bench.view.explorer.fig.legends[0].get_texts()]
    assert shown == [r"\$x^\$", "<b>", "\u200b_under"]
    bench.menus["label"].value, bench.menus["x"].value = None, "<i>kind</i>"
    assert "&lt;i&gt;kind&lt;/i&gt;" in bench.status.value
    assert bench.view is None and bench.code.value == ""


def test_it_recovers_from_a_wrong_path(bench):
    bench.path.value = "nowhere.csv"
    assert "no such file" in bench.status.value
    bench.path.value = str(lk.data.path("penguins"))
    assert "2 dropped for missing values" in bench.view.picture.opening["readout"]


def test_saving_and_uploading_overwrite_nothing(bench):
    bench.save.click()
    bench.save.click()
    assert sorted(path.name for path in Path().glob("*.png")) == ["figure-2.png", "figure.png"]
    names = [store("sub/a.csv", content).as_posix() for content in [b"1", b"2", b"1"]]
    assert names == ["uploads/a.csv", "uploads/a-2.csv", "uploads/a.csv"]


@pytest.mark.parametrize("column", ["$time^$", "clusters"])
@pytest.mark.parametrize("method", ["Parzen", "histogram", "mixture"])
def test_a_drawn_density_keeps_its_area(column, method):
    explorer = lk.explore(lk.pick_columns(TABLE, column), method)
    roughest = {"h": explorer.controls["h"].low} if method == "Parzen" else {}
    for values in [{}, roughest]:
        x, y = curve_of(explorer, **values)
        assert np.trapezoid(y, x) == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("n, step", [(300, 1), (50_000, 1), (50_000, 0.5)])
@pytest.mark.parametrize("method", ["Parzen", "histogram", "K-NN density"])
def test_rounded_data_opens_without_a_comb(n, step, method):
    table = pd.DataFrame({"x": step * np.round(lk.Gaussian(0, 4).sample(n) / step)})
    _, heights = curve_of(lk.explore(lk.pick_columns(table, "x"), method))
    # One peak goes up once and down once; a comb does so for every recorded value.
    assert abs(np.diff(heights[:: 1 + 9 * (method == "K-NN density")])).sum() < 3.5 * heights.max()


def test_a_subsample_is_declared_and_keeps_a_rare_class():
    table = pd.DataFrame({"x": np.arange(20_000.0), "y": ["rare"] * 3 + ["common"] * 19_997})
    data = lk.pick_columns(table, "x", "y")
    assert "rare" in data.y[data.subsample(1000)]
    view = View(lk.explore(data, "K-NN classifier"))
    assert "uses a random 1,00" in view.picture.opening["readout"]


def test_it_opens_on_a_measurement_and_shows_its_menus_even_after_a_refusal(tmp_path):
    (tmp_path / "a.csv").write_text("id;size\n1;1.500\n2;20\n3;7\n4;9\n")
    bench = lk.workbench(tmp_path / "a.csv")
    assert "decimal mark" in bench.status.value
    bench.reading["decimal"].value = ","
    assert bench.data.names == ["size"] and bench.data.X.max() == 1500
    bench.close()


def test_small_samples_open_sensibly():
    ratings = pd.DataFrame({"x": np.repeat([1.0, 2, 3, 4, 5], [4, 6, 12, 10, 8])})
    data = lk.pick_columns(ratings, "x")
    bins = lk.explore(data, "histogram").opening["bins"]
    assert lk.Histogram(data.unrounded, bins, data.limits).counts.tolist() == [
        0,
        4,
        6,
        12,
        10,
        8,
        0,
    ]
    clusters = pd.DataFrame({"x": lk.data.normal_mixture([0.5, 0.5], [0, 6], [1, 1]).sample(40)})
    assert lk.explore(lk.pick_columns(clusters, "x"), "mixture").opening == {"components": 2}


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: lk.explore(TABLE, "Parzen"), "lk.pick_columns"),
        (lambda: lk.pick_columns("a.csv", "x"), "lk.read_table"),
        (
            lambda: lk.explore(
                lk.pick_columns(
                    TABLE.assign(rust=TABLE.tiny * (LABELS == "<b>")), "rust", "<i>kind</i>"
                ),
                "Gaussian classifier",
            ),
            "All values of 'rust' are equal",
        ),
        (lambda: lk.workbench(TABLE), "a file's path"),
        (lambda: lk.pick_columns(TABLE, "tiny", "clusters"), "features are a list"),
        (lambda: lk.explore(lk.pick_columns(TABLE, "tiny"), "K-NN density", K=999), "runs from 2"),
    ],
)
def test_likely_slips_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_favorite_values_open_without_a_comb():
    rng = np.random.default_rng(1)
    prices = np.r_[rng.normal(500, 100, 2000).round(), rng.normal(500, 100, 2000).round(-1)]
    _, heights = curve_of(lk.explore(lk.pick_columns(pd.DataFrame({"x": prices}), "x"), "Parzen"))
    assert abs(np.diff(heights)).sum() < 2.5 * heights.max()


@pytest.mark.parametrize(
    "method, start",
    [("Parzen", {"h": 1e9}), ("histogram", {"bins": 900}), ("K-NN density", {"k": 70})],
)
def test_pasted_code_opens_at_its_own_setting_on_a_plain_axis(method, start):
    explorer = lk.explore(lk.pick_columns(TABLE, "income"), method, **start)
    assert explorer.opening == start and explorer.fig.axes[0].get_xlabel() == "income"


def test_a_mixture_says_when_it_leaves_out_far_values():
    for column, said in [("$time^$", True), ("tiny", False)]:
        readout = lk.explore(lk.pick_columns(TABLE, column), "mixture").render().readout
        assert ("without the far ones" in readout) == said
