"""The workbench and its explorers, on data with the usual troubles."""

from pathlib import Path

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
    return explorer.fig.axes[0].lines[-1].get_data()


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
    assert "2 dropped for missing values" in bench.view.picture.frame["readout"]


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
    assert "uses a random 1,00" in view.picture.frame["readout"]


def test_it_opens_on_a_measurement_and_shows_its_menus_even_after_a_refusal(tmp_path):
    (tmp_path / "a.csv").write_text("id;size\n1;1.500\n2;20\n3;7\n4;9\n")
    bench = lk.workbench(tmp_path / "a.csv")
    assert "decimal mark" in bench.status.value
    bench.reading["decimal"].value = ","
    assert bench.data.names == ["size"] and bench.data.X.max() == 1500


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
        (lambda: lk.workbench(TABLE), "a file's path"),
        (lambda: lk.pick_columns(TABLE, "tiny", "clusters"), "features are a list"),
        (lambda: lk.explore(lk.pick_columns(TABLE, "tiny"), "K-NN density", K=999), "runs from 2"),
    ],
)
def test_likely_slips_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
