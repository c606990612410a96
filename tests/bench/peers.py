"""The throwaway scripts that Layerscope is measured against: peers.py KIND FILE.

Each prints the totals that the benchmark checks, as JSON.
"""

from __future__ import annotations

import bisect
import collections
import gzip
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


def busy_time(path: str) -> dict[str, float]:
    """How long the GPU was busy and idle between its first and last work, with orjson."""
    import orjson

    text = Path(path).read_bytes()
    events = orjson.loads(gzip.decompress(text) if path.endswith(".gz") else text)["traceEvents"]
    work = ("kernel", "gpu_memcpy", "gpu_memset", "Kernel", "Memcpy", "Memset")  # New and old.
    spans = sorted((event["ts"], event["ts"] + event["dur"]) for event in events
                   if event.get("cat") in work)
    busy, reached = 0.0, spans[0][0]
    for start, end in spans:
        busy += max(0, end - max(start, reached))
        reached = max(reached, end)
    return {"busy_s": busy / 1e6, "idle_s": (reached - spans[0][0] - busy) / 1e6}


def hta_busy_time(path: str) -> dict[str, float]:
    """The same with Holistic Trace Analysis."""
    from hta.trace_analysis import TraceAnalysis

    analysis = TraceAnalysis({0: path}, str(Path(path).parent), include_last_profiler_step=True)
    split = analysis.get_temporal_breakdown(visualize=False).iloc[0]
    idle = float(split["idle_time(us)"])
    return {"busy_s": (float(split["kernel_time(us)"]) - idle) / 1e6, "idle_s": idle / 1e6}


PEERS = {"log": best_times, "trace": operator_times, "split": busy_time, "hta": hta_busy_time}

if __name__ == "__main__":
    print(json.dumps(PEERS[sys.argv[1]](sys.argv[2])))
