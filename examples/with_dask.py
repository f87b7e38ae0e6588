"""A blocked product of Dask arrays on dask.distributed, with one device for each worker.

With no --scheduler it starts a local cluster. Needs: pip install 'dask[array,distributed]'
"""

import argparse
import os
import sys
from collections import Counter
from typing import Any

import dask.array as da
import numpy as np
from distributed import Client
from numpy.typing import NDArray

import tilewright


def take_device(turns: dict[str, int], dask_worker: Any) -> None:
    """Runs on each worker. The workers of one machine take its GPUs in turn, or else its CPU."""
    best = tilewright.queue_of().device
    alike = [device for device in tilewright.devices() if device.type == best.type]
    tilewright.set_device(alike[turns[dask_worker.address] % len(alike)])


def assign_devices(client: Client) -> None:
    seen: Counter[str] = Counter()
    turns = {}
    for address, host in sorted(client.run(lambda: os.uname().nodename).items()):
        turns[address] = seen[host]
        seen[host] += 1
    client.run(take_device, turns)


def multiply_blocks(row: list[NDArray[Any]], column: list[NDArray[Any]]) -> NDArray[Any]:
    """One block of the result. Its sum stays on the device until it is whole."""
    total = tilewright.matmul(tilewright.to_device(row[0]), column[0])
    for a, b in zip(row[1:], column[1:], strict=True):
        tilewright.matmul(a, b, out=total, beta=1)
    return tilewright.to_host(total)


def blocked_matmul(a: da.Array, b: da.Array) -> Any:
    meta = np.empty((0, 0), np.result_type(a.dtype, b.dtype))
    return da.blockwise(multiply_blocks, "mn", a, "mk", b, "kn", concatenate=False, meta=meta)


def report() -> str:
    stats = tilewright.cache_stats()
    return (
        f"process {os.getpid()} on {tilewright.queue_of().device.name}: {stats.misses} compiled, "
        f"{stats.disk_hits} from the disk cache, {stats.memory_hits} from memory"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scheduler", help="the address of a running cluster")
    parser.add_argument("--workers", type=int, default=2, help="of the local cluster")
    parser.add_argument("--size", type=int, default=2048)
    parser.add_argument("--block", type=int, default=512)
    options = parser.parse_args()

    random = da.random.default_rng(1)
    shape = options.size, options.size
    a, b = (random.standard_normal(shape, chunks=options.block, dtype="float32") for _ in "ab")
    local = {
        "n_workers": options.workers,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(options.scheduler) if options.scheduler else Client(**local) as client:
        assign_devices(client)
        product = blocked_matmul(a, b)
        # One block goes first, so that the other workers find its kernels in the disk cache.
        product.blocks[0, 0].compute()
        difference = abs(product - a @ b).max().compute()
        print(*client.run(report).values(), sep="\n")
    print(f"The largest difference from Dask's own product is {difference:.1e}")
    return 0 if difference < 1e-6 * options.size else 1


if __name__ == "__main__":
    sys.exit(main())
