"""A CSV file of ten columns through each method, in a fresh process. Linux only."""

import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.own_data.methods import METHODS


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def measure(path):
    table, took = timed(lk.read_table, path)
    results = {"file, MB": f"{path.stat().st_size / 1e6:.0f}", "`read_table`, s": f"{took:.1f}"}
    picked = [timed(lk.pick_columns, table, features, "label") for features in ["a", ["a", "b"]]]
    results["`pick_columns`, s"] = " / ".join(f"{took:.1f}" for _, took in picked)
    for method in METHODS:
        opening, steps = [], []
        for data, _ in picked:
            explorer, took = timed(lk.explore, data, method)
            name = explorer.main
            trials = [{name: v} for v in explorer.controls[name].positions(7)] if name else [{}]
            opening.append(f"{took:.1f}")
            steps.append(f"{1000 * median(timed(explorer.render, **v)[1] for v in trials):.0f}")
        results[method] = f"{' / '.join(opening)} s, then {' / '.join(steps)} ms a frame"
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return results | {"peak MB": f"{int(peak) * 1.024e-3:.0f}"}


def rows():
    columns, rng = [], np.random.default_rng(0)
    for n in [100_000, 1_000_000]:
        labels = rng.integers(3, size=n)
        table = pd.DataFrame(
            rng.normal(size=(n, 9)) + 2 * labels[:, None], columns=list("abcdefghi")
        )
        table["label"] = np.array(["north", "south", "west"])[labels]
        with (
            tempfile.TemporaryDirectory() as folder,
            ProcessPoolExecutor(1, get_context("spawn")) as fresh,
        ):
            table.to_csv(path := Path(folder, "table.csv"), index=False, float_format="%.8f")
            columns.append(fresh.submit(measure, path).result())
    yield "one feature / two", "100,000 rows", "1,000,000 rows"
    for name in columns[0]:
        yield name, *(column[name] for column in columns)
    with tempfile.TemporaryDirectory() as folder:
        table.head(100_000).to_excel(tall := Path(folder, "tall.xlsx"), index=False)
        pd.DataFrame(rng.normal(size=(200, 1600))).add_prefix("c").to_csv(
            wide := Path(folder, "wide.csv")
        )
        yield "`read_table` of xlsx, s", f"{timed(lk.read_table, tall)[1]:.1f}", ""
        yield (
            "`read_table` of 200 rows by 1,600 columns, s",
            f"{timed(lk.read_table, wide)[1]:.1f}",
            "",
        )
