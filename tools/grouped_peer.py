"""Times grouped products in turns with PyTorch's grouped matmul, on the same ends.

usage: grouped_peer.py TILEWRIGHT [BENCH_OPTION...]

For example: grouped_peer.py build/tools/tilewright --device gpu --suite tools/suites/grouped.txt

Every row needs groups, bf16 and the layout nt. `bench` draws the ends from its own seed, and checks
Tilewright's results. PyTorch 2.10 or later runs on its CUDA device, or else on the CPU. It gets
data of the same distribution, as many copies to rotate through, and as many --seconds, since a GPU
at its power limit slows down as a run goes on.
"""

import argparse
import collections
import json
import statistics
import subprocess
import sys
import time
from typing import Any

import torch

ROUNDS, TURNS, DEFAULT_SECONDS = 3, 7, 0.25
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def bench(command: str, options: list[str]) -> list[dict[str, Any]]:
    words = [command, "bench", "--json", "--peers", "none", *options]
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout or done.returncode)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    for row in rows:
        if "ends" not in row or (row["dtype"], row["layout"]) != ("bf16", "nt"):
            sys.exit(f"{row['problem']}: PyTorch needs groups, dtype=bf16 and the layout nt")
    return rows


def uniform(*shape: int) -> Any:
    return torch.empty(shape, dtype=torch.bfloat16, device=DEVICE).uniform_(-1, 1)


def peer_microseconds(row: dict[str, Any], seconds: float) -> float:
    m, n, k = map(int, row["shape"].split("x"))
    ends = torch.tensor(row["ends"], dtype=torch.int32, device=DEVICE)
    copies = [(uniform(m, k), uniform(len(ends), n, k).mT) for _ in range(row["copies"])]

    def seconds_each(calls: int) -> float:
        start = time.perf_counter()
        for call in range(calls):
            torch.nn.functional.grouped_mm(*copies[call % len(copies)], offs=ends)
        if DEVICE == "cuda":
            torch.cuda.synchronize()
        return (time.perf_counter() - start) / calls

    seconds_each(1)  # which may load kernels
    calls = max(len(copies), round(seconds / TURNS / seconds_each(3)))
    return 1e6 * statistics.median(seconds_each(calls) for _ in range(TURNS))


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--seconds", type=float, default=DEFAULT_SECONDS)
    given, options = parser.parse_known_args(sys.argv[2:])
    times = collections.defaultdict(list)
    for _ in range(ROUNDS):
        for row in bench(sys.argv[1], [*options, "--seconds", str(given.seconds)]):
            label = f"{row['problem']} {row['pinned']}".strip()
            times[label].append((row["microseconds"], peer_microseconds(row, given.seconds)))
    print(f"Tilewright on {row['device']}; PyTorch {torch.__version__} on {DEVICE}")
    for label, pairs in times.items():
        ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
        print(f"{label}: {ours:.1f} us, PyTorch {theirs:.1f} us, {theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
