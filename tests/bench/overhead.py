#!/usr/bin/env python3
"""Measure what torch.profiler costs for each event that it records, on the CPU.

Usage: overhead.py

It needs PyTorch, which the build and the tests do not. Each program has tensors so small that the
host's time is all that counts. models/trace/replay/overhead.cpp holds the medians.
"""

from __future__ import annotations

import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import nn, profiler

STEPS = 30
ROUNDS = 15

Step = Callable[[], object]


def training(model: nn.Module, batch: torch.Tensor) -> Step:
    optimizer = torch.optim.Adam(model.parameters())

    def step() -> None:
        optimizer.zero_grad()
        model(batch).square().mean().backward()
        optimizer.step()

    return step


def inference(model: nn.Module, batch: torch.Tensor) -> Step:
    def step() -> None:
        with torch.no_grad():
            model(batch)

    return step


def programs() -> dict[str, Step]:
    dense = nn.Sequential(*(part for _ in range(8) for part in (nn.Linear(16, 16), nn.GELU())))
    convolutional = nn.Sequential(
        *(part for _ in range(6) for part in (nn.Conv2d(4, 4, 3), nn.BatchNorm2d(4), nn.ReLU()))
    )
    transformer = nn.Sequential(*(nn.TransformerEncoderLayer(16, 2, 32) for _ in range(3)))
    models = {
        "dense": (dense, torch.randn(4, 16)),
        "convolutional": (convolutional, torch.randn(1, 4, 16, 16)),
        "transformer": (transformer, torch.randn(4, 1, 16)),
    }
    return {
        f"{name} {kind.__name__}": kind(model, batch)
        for name, (model, batch) in models.items()
        for kind in (inference, training)
    }


def seconds_of(step: Step) -> float:
    times = []
    for _ in range(STEPS):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def events_of(recording: profiler.profile) -> list[dict[str, Any]]:
    with tempfile.NamedTemporaryFile(suffix=".json") as raw:
        recording.export_chrome_trace(raw.name)
        return list(json.loads(Path(raw.name).read_text("utf-8"))["traceEvents"])


def trivial_operator_us() -> float:
    with profiler.profile() as recording:
        for step in programs().values():
            seconds_of(step)
    events = events_of(recording)
    return float(statistics.median(e["dur"] for e in events if e["name"] == "aten::as_strided"))


def slowdown_with_everything(step: Step) -> float:
    with profiler.profile(record_shapes=True, with_stack=True, profile_memory=True):
        profiled = seconds_of(step)
    return profiled / seconds_of(step)


def costs_of(step: Step) -> dict[str, float]:
    """Return the microseconds that each option adds for each of its events."""
    options = {
        "operator": ({}, "cpu_op"),
        "shapes": ({"record_shapes": True}, "cpu_op"),
        "frame": ({"with_stack": True}, "python_function"),
        "allocation": ({"profile_memory": True}, "cpu_instant_event"),
    }
    seconds: dict[str, list[float]] = {name: [] for name in ["none", *options]}
    counts = {}
    for round_number in range(ROUNDS):
        seconds["none"].append(seconds_of(step))
        for name, (arguments, category) in options.items():
            with profiler.profile(**arguments) as recording:
                seconds[name].append(seconds_of(step))
            if round_number == 0:
                counts[name] = sum(e.get("cat") == category for e in events_of(recording)) / STEPS
    usual = {name: statistics.median(times) for name, times in seconds.items()}
    return {
        name: 1e6 * (usual[name] - usual["none" if name == "operator" else "operator"]) / count
        for name, count in counts.items()
    }


def main() -> None:
    torch.set_num_threads(1)
    print(f"PyTorch {torch.__version__}; microseconds for each event")
    print(f"aten::as_strided takes {trivial_operator_us():.2f}")
    rows = {
        name: costs_of(step) | {"slowdown": slowdown_with_everything(step)}
        for name, step in programs().items()
    }
    rows["median"] = {
        key: statistics.median(row[key] for row in rows.values())
        for key in next(iter(rows.values()))
    }
    for name, row in rows.items():
        print(f"{name:24}", "  ".join(f"{key} {cost:5.2f}" for key, cost in row.items()))


if __name__ == "__main__":
    main()
