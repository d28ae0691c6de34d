"""Each estimator against a peer on the same input, construction included."""

from .workloads import WORKLOADS, seconds


def rows():
    yield "job", "N", "peer", "ours, ms", "peer, ms", "speed-up", "at N/10", "results differ by"
    for name, n, peer, prepare in WORKLOADS:
        job, small = prepare(n), prepare(n // 10)
        (ours, result), (theirs, expected) = seconds(job.ours), seconds(job.peer)
        gap = f"{job.gap(result, expected):.0e}" if job.gap else ""
        ratios = [theirs / ours, seconds(small.peer)[0] / seconds(small.ours)[0]]
        times = [f"{1000 * time:.1f}" for time in (ours, theirs)]
        yield name, f"{n:,}", peer, *times, *(f"{ratio:.1f}x" for ratio in ratios), gap
