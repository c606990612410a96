"""Measure how time and memory grow when an input that was once costly is ten times as large."""

from __future__ import annotations

import json
import random
from pathlib import Path
from typing import Callable

import generate


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def field(number: int, value: int | str | bytes) -> bytes:
    """One field of a protobuf message."""
    if isinstance(value, int):
        return varint(number * 8) + varint(value)
    payload = value.encode() if isinstance(value, str) else value
    return varint(number * 8 + 2) + varint(len(payload)) + payload


def write_model(path: Path, nodes: int) -> None:
    """An ONNX chain of products, each with weights of its own."""
    shape = field(1, field(1, 4)) + field(1, field(1, 8))
    parts = [
        field(1, field(1, f"t{i}") + field(1, f"w{i}") + field(2, f"t{i + 1}") + field(4, "MatMul"))
        for i in range(nodes)
    ]
    parts += [field(5, field(1, 8) * 2 + field(2, 1) + field(8, f"w{i}")) for i in range(nodes)]
    parts.append(field(11, field(1, "t0") + field(2, field(1, field(1, 1) + field(2, shape)))))
    path.write_bytes(field(1, 8) + field(7, b"".join(parts)) + field(8, field(2, 17)))


def write_transformer(path: Path, nodes: int) -> None:
    """ONNX blocks of ten nodes without modules, which one mask feeds."""
    parts = [field(1, field(1, "mask") + field(2, "m") + field(4, "Neg"))]
    for block in range(nodes // 10):
        x, q, k, v, s, a, p, c, o, r = (f"{name}{block}" for name in "xqkvsapcor")
        for kind, inputs, output in [
            ("Relu", [x], q), ("Relu", [x], k), ("Relu", [x], v), ("MatMul", [q, k], s),
            ("Add", [s, "m"], a), ("Softmax", [a], p), ("MatMul", [p, v], c), ("Relu", [c], o),
            ("Add", [o, x], r), ("Tanh", [r], f"x{block + 1}"),
        ]:
            operands = b"".join(field(1, name) for name in inputs)
            parts.append(field(1, operands + field(2, output) + field(4, kind)))
    tensor = field(2, field(1, field(1, 1) + field(2, field(1, field(1, 8)) * 2)))
    parts += [field(11, field(1, name) + tensor) for name in ("x0", "mask")]
    path.write_bytes(field(1, 8) + field(7, b"".join(parts)) + field(8, field(2, 17)))


def write_sweep(path: Path, batches: int) -> None:
    rng = random.Random(4)
    rows = [
        f"{batch},layer{layer},{batch / 10 + rng.random():.4f}\n"
        for batch in range(1, batches + 1)
        for layer in range(100)
    ]
    path.write_text("batch,name,time_ms\n" + "".join(rows))


def write_devices(path: Path, runs: int) -> None:
    """A quarter of each run's workloads are shared by all, and the rest are its own."""
    rng = random.Random(5)
    rows = [
        f"gpu{run},fc{layer},{rng.random():.4f},"
        f"dense in={layer + 1 + (run * 100 if layer >= 25 else 0)} out=64,8\n"
        for run in range(runs)
        for layer in range(100)
    ]
    path.write_text("device,name,time_ms,workload,workload_batch\n" + "".join(rows))


def write_job(folder: Path, ranks: int) -> None:
    """Each rank has three steps of 700 operators, of which every 35th is an all-reduce."""
    folder.mkdir(exist_ok=True)
    for rank in range(ranks):
        events: list[dict[str, object]] = []

        def add(category: str, name: str, start: int, length: int, **args: object) -> None:
            lane = 0 if category == "kernel" else 900
            events.append({"ph": "X", "cat": category, "name": name, "pid": lane, "tid": lane,
                           "ts": start, "dur": length, "args": args})

        for call in range(3 * 700):
            now = 10**9 + 200 * call
            if call % 700 == 0:
                add("user_annotation", f"ProfilerStep#{call // 700}", now, 200 * 700)
            communicates = call % 35 == 34
            late = 150 if communicates and rank == 5 else 0
            name = "c10d::allreduce_" if communicates else f"aten::op{call % 35}"
            kernel = "ncclKernel_AllReduce" if communicates else f"void kernel{call % 35}<float>()"
            add("cpu_op", name, now, 20 + late)
            add("cuda_runtime", "cudaLaunchKernel", now + 5 + late, 5, correlation=call + 1)
            add("kernel", kernel, now + 15 + late, 180 - late, correlation=call + 1, device=0)
        job = {"rank": rank, "world_size": ranks}
        trace = {"schemaVersion": 1, "distributedInfo": job, "traceEvents": events}
        (folder / f"rank{rank}.json").write_text(json.dumps(trace))


def write_threads(path: Path, threads: int) -> None:
    """Each thread runs one operator, which allocates and launches a kernel."""
    events: list[dict[str, object]] = []
    for thread in range(1, threads + 1):
        host = {"ph": "X", "pid": 1, "tid": thread, "ts": 10 * thread}
        link = {"correlation": thread}
        events += [
            {**host, "cat": "cpu_op", "name": "aten::relu", "dur": 8},
            {**host, "cat": "cuda_runtime", "name": "cudaLaunchKernel", "dur": 3, "args": link},
            {**host, "ph": "i", "name": "[memory]", "args": {"Bytes": 64, "Addr": thread}},
            {**host, "cat": "kernel", "name": "relu", "pid": 0, "tid": 7, "dur": 5, "args": link},
        ]
    path.write_text(json.dumps({"schemaVersion": 1, "traceEvents": events}))


def write_unmarked(path: Path, calls: int) -> None:
    """A loop without marks, whose steps have to be found: an embedding and 33 blocks of three."""
    names = ["embedding", *["linear", "relu", "add"] * 33]
    events = (f'{{"ph":"X","cat":"cpu_op","name":"aten::{names[call % len(names)]}","pid":1,'
              f'"tid":1,"ts":{10 * call},"dur":5}}' for call in range(calls))
    path.write_text('{"schemaVersion":1,"traceEvents":[' + ",\n".join(events) + "]}")


def write_llama_bench(path: Path, tests: int) -> None:
    rows = (f"| toy 1B F16 | CUDA | {batch} | pp4096 | {100 + batch}.00 ± 1.00 |\n"
            for batch in range(1, tests + 1))
    path.write_text("| model | backend | n_ubatch | test | t/s |\n" + "".join(rows), "utf-8")


def write_ncu_console(path: Path, launches: int) -> None:
    path.write_text("".join(
        f"  kernel{launch % 100}() (8, 1, 1)x(32, 1, 1), Context 1, Stream 7, Device 0\n"
        f"    ------\n    Duration us {1 + launch % 7}.50\n    ------\n"
        for launch in range(launches)))


# What is counted, the command, the smaller size, and what writes the input.
CASES: list[tuple[str, str, int, Callable[[Path, int], None]]] = [
    ("nodes", "summary", 40_000, write_model),
    ("rows", "layers --group-by type", 100_000, generate.write_sheet),
    ("calls", "summary", 100_000, write_unmarked),
    ("batches", "summary", 200, write_sweep),
    ("tests", "scaling", 200, write_llama_bench),
    ("launches", "summary", 20_000, write_ncu_console),
    ("runs", "compare", 100, write_devices),
    ("ranks", "ranks", 64, write_job),
    ("ranks", "whatif --assume no-straggler --faster kernel1=2", 8, write_job),
    ("threads", "summary", 10_000, write_threads),
    ("boxes", "chart graph -o graph.png", 10_000, write_transformer),
]
