"""The throwaway scripts that Layerscope is measured against: peers.py log|trace FILE.

Each prints the totals that the benchmark checks, as JSON.
"""

from __future__ import annotations

import bisect
import collections
import json
import sys
from pathlib import Path


def best_times(path: str) -> dict[str, float]:
    """The best time per device and workload, with DuckDB on two threads."""
    import duckdb

    query = """
        SELECT count(*), sum(best) FROM (
            SELECT min((r[1] ->> 0)::DOUBLE) AS best
            FROM read_json(?, format = 'newline_delimited', columns = {i: 'JSON[]', r: 'JSON[]'})
            WHERE r[2]::INT = 0 GROUP BY i[1], i[5])"""
    rows, seconds = duckdb.connect(config={"threads": 2}).execute(query, [path]).fetchone()
    return {"rows": rows, "seconds": seconds}


def operator_times(path: str) -> dict[str, float]:
    """GPU time per outermost operator and step, with orjson. It assumes one host thread."""
    import orjson

    by_category = collections.defaultdict(list)
    for event in orjson.loads(Path(path).read_bytes())["traceEvents"]:
        by_category[event["cat"]].append(event)
    starts: list[float] = []
    names = []
    end = 0.0
    for event in sorted(by_category["cpu_op"], key=lambda event: float(event["ts"])):
        if event["ts"] >= end:
            starts.append(event["ts"])
            names.append(event["name"])
            end = event["ts"] + event["dur"]
    launches = {event["args"]["correlation"]: event["ts"] for event in by_category["cuda_runtime"]}
    times: dict[str, float] = collections.defaultdict(float)
    for kernel in by_category["kernel"]:
        launch = launches[kernel["args"]["correlation"]]
        times[names[bisect.bisect_right(starts, launch) - 1]] += kernel["dur"] / 1e6
    steps = len(by_category["user_annotation"])
    return {"rows": len(times), "seconds": sum(times.values()) / steps}


if __name__ == "__main__":
    print(json.dumps({"log": best_times, "trace": operator_times}[sys.argv[1]](sys.argv[2])))
