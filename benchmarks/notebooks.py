"""Each lesson from top to bottom on one core, the kernel's start included. Linux only."""

import os
import time

from lecturekit.cli.lessons import lessons_in, shipped_folder
from lecturekit.cli.running import run_notebook

# The peak, and what the kernel then holds besides the libraries that all kernels share.
KILOBYTES = """
for name in ["VmHWM:", "RssAnon:"]:
    print(open("/proc/self/status").read().split(name)[1].split()[0])
"""


def rows():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield "lesson", "seconds", "peak MB", "own MB"
    for lesson in lessons_in(shipped_folder()):
        start = time.perf_counter()
        sizes = [round(int(size) * 1.024e-3) for size in run_notebook(lesson, KILOBYTES)[1].split()]
        yield lesson.stem, f"{time.perf_counter() - start:.1f}", *sizes
    os.sched_setaffinity(0, cores)
