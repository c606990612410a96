"""Write large, seeded, made-up profiles for the benchmark."""

from __future__ import annotations

import json
import random
from pathlib import Path
from typing import Iterator

MEGABYTE = 10**6
CHANNELS = (8, 16, 32, 48, 64, 96, 128, 160, 256, 384, 512, 768, 1024)
SIDES = (7, 14, 17, 28, 35, 56, 112)


def write(path: Path, megabytes: int, pieces: Iterator[str], ending: str = "") -> None:
    written = 0
    with path.open("w", encoding="ascii") as out:
        while written < megabytes * MEGABYTE:
            written += out.write(next(pieces))
        out.write(ending)


def tuning_records(workloads: int, devices: int) -> Iterator[str]:
    """AutoTVM 0.1 records, with one failure in twenty."""
    rng = random.Random(1)
    tasks = []
    for _ in range(workloads):
        channels, side, kernel = rng.choice(CHANNELS), rng.choice(SIDES), rng.choice((1, 3, 5))
        shapes = [[1, channels, side, side], [rng.choice(CHANNELS), channels, kernel, kernel]]
        window = [[1, 1], [kernel // 2] * 2, [1, 1], "NCHW", "float32"]
        arguments = [["TENSOR", shape, "float32"] for shape in shapes] + window
        workload = ["conv2d", *([*shape, "float32"] for shape in shapes), *window]
        tasks.append(json.dumps(["topi_nn_conv2d", arguments, {}, workload])[1:-1])
    configurations = []
    for index in range(5000):
        knobs: list[list[object]] = [
            [f"tile_{axis}", "sp", [2 ** rng.randrange(6) for _ in range(parts)]]
            for axis, parts in zip(("f", "y", "x", "rc", "ry", "rx"), (4, 4, 4, 2, 2, 2))
        ]
        knobs += [["auto_unroll_max_step", "ot", 512], ["unroll_explicit", "ot", index % 2]]
        configurations.append(json.dumps({"i": 977 * index, "t": "direct", "c": None, "e": knobs}))

    while True:
        start = f'{{"i": ["cuda -model=gpu{rng.randrange(devices)}", {rng.choice(tasks)}, '
        for _ in range(16):
            cost, error = (1e9, 4) if rng.random() < 0.05 else (rng.lognormvariate(-8, 1), 0)
            result = f"[[{cost}], {error}, {rng.uniform(1, 9)}, {rng.uniform(1.6e9, 1.7e9)}]"
            yield f'{start}{rng.choice(configurations)}], "r": {result}, "v": 0.1}}\n'


def trace_steps() -> Iterator[str]:
    """Whole steps of a Kineto trace: nested operators that each launch one kernel."""
    rng = random.Random(2)
    nests = (
        ("conv2d", "convolution", "_convolution", "cudnn_convolution"),
        ("batch_norm", "cudnn_batch_norm"),
        ("relu_", "clamp_min_"),
        ("linear", "addmm"),
        ("add",),
    )
    model = []
    for _ in range(300):
        channels, side = rng.choice(CHANNELS), rng.choice(SIDES)
        shapes = json.dumps([[16, channels, side, side], [channels, channels, 3, 3], []])
        model.append((rng.choice(nests), shapes))

    def event(category: str, name: str, lane: int, start: int, length: int, args: str) -> str:
        return (
            f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", '
            f'"pid": {lane}, "tid": {lane},\n'
            f'    "ts": {start / 1000:.3f}, "dur": {length / 1000:.3f},\n'
            f'    "args": {{\n      {args}\n    }}\n  }},\n'
        )

    yield '{"schemaVersion": 1, "deviceProperties": [{"id": 0, "name": "Made-up GPU"}],\n'
    yield '"traceEvents": [\n'
    now, serial, step = 10**15, 0, 0
    while True:
        events, step_start = [], now
        for nest, shapes in model:
            for depth, name in enumerate(nest):
                serial += 1
                args = (
                    f'"External id": {serial}, "Record function id": 0, "Ev Idx": {serial}, '
                    f'"Input type": ["float", "float", ""], "Input Dims": {shapes}'
                )
                start, length = now + 1000 * depth, 20_000 - 2000 * depth
                events.append(event("cpu_op", f"aten::{name}", 900, start, length, args))
            ids = f'"External id": {serial}, "correlation": {serial + 10**8}'
            events.append(event("cuda_runtime", "cudaLaunchKernel", 900, now + 6000, 4000, ids))
            kernel = f"void at::native::{nest[-1]}_kernel<128, 4, float>(int, Array<char*, 3>)"
            args = f'{ids}, "device": 0, "stream": 7, "grid": [784, 1, 1], "block": [128, 1, 1]'
            events.append(event("kernel", kernel, 0, now + 30_000, rng.randrange(25_000), args))
            now += 25_000
        step += 1
        name = f"ProfilerStep#{step}"
        events.append(event("user_annotation", name, 900, step_start, now - step_start, ""))
        yield "".join(events)


def write_log(path: Path, megabytes: int, workloads: int = 2000, devices: int = 4) -> None:
    write(path, megabytes, tuning_records(workloads, devices))


def write_trace(path: Path, megabytes: int) -> None:
    write(path, megabytes, trace_steps(), '  {"ph": "i", "cat": "end", "name": "End"}\n]}\n')


def write_sheet(path: Path, rows: int) -> None:
    rng = random.Random(3)
    with path.open("w", encoding="ascii") as out:
        out.write("name,type,module,time_us,workload,workload_batch\n")
        for row in range(rows):
            kind, size = rng.choice(("conv", "dense", "norm", "relu")), rng.choice(CHANNELS)
            out.write(
                f"{kind}_{rng.randrange(rows)},{kind},net/block{row * 100 // rows},"
                f"{rng.lognormvariate(3, 1):.4f},dense in={size} out=64,8\n"
            )
