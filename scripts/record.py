#!/usr/bin/env python3
"""Record a small convolutional network with the real PyTorch and ONNX Runtime, on the CPU.

Usage: record.py FOLDER

It needs pytorch-cpu, onnx and onnxruntime, which the build and the tests do not. The recordings
in tests/fixtures and resources/samples come from it. key-averages.json holds PyTorch's own
figures for the same steps, which the tests hold Layerscope against.
"""

from __future__ import annotations

import gzip
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from torch import nn, profiler

BATCHES = (1, 4, 16)
STEPS = 4
SIDE = 48


class SmallNet(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(
            nn.Conv2d(3, 16, 3, padding=1, bias=False), nn.BatchNorm2d(16), nn.ReLU()
        )
        self.pool = nn.MaxPool2d(2)
        self.body = nn.Sequential(
            nn.Conv2d(16, 16, 3, padding=1, groups=16),
            nn.Conv2d(16, 32, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
        )
        self.head = nn.Linear(32, 10)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        features = self.body(self.pool(self.stem(images)))
        return self.head(features.view(features.size(0), -1))


def images(batch: int) -> torch.Tensor:
    return torch.randn(batch, 3, SIDE, SIDE)


def save_trace(recording: profiler.profile, path: Path) -> None:
    """Write the trace without what describes this machine: its name, paths and Python frames."""
    with tempfile.NamedTemporaryFile(suffix=".json") as raw:
        recording.export_chrome_trace(raw.name)
        trace = json.loads(Path(raw.name).read_text("utf-8"))
    events = [
        event
        for event in trace["traceEvents"]
        if event.get("cat") != "python_function" or event["name"].startswith("nn.Module")
    ]
    lines = ",\n".join(json.dumps(event) for event in events)
    text = f'{{"schemaVersion": {trace["schemaVersion"]}, "traceEvents": [\n{lines}\n]}}\n'
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def record_pytorch(model: nn.Module, batch: int, trains: bool, stack: bool) -> profiler.profile:
    model.train(trains)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    data = images(batch)
    schedule = profiler.schedule(wait=5, warmup=5, active=STEPS, repeat=1)
    with profiler.profile(schedule=schedule, record_shapes=True, with_stack=stack) as recording:
        for _ in range(10 + STEPS):
            with torch.set_grad_enabled(trains):
                scores = model(data)
            if trains:
                scores.sum().backward()
                optimizer.step()
                optimizer.zero_grad()
            recording.step()
    return recording


def averages(recording: profiler.profile) -> dict[str, Any]:
    return {
        row.key: {"calls": row.count, "total_us": round(row.cpu_time_total, 3)}
        for row in recording.key_averages()
        if row.key.startswith(("aten::", "ProfilerStep"))
    }


def record_onnxruntime(model_path: Path, batch: int, path: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.enable_profiling = True
    options.intra_op_num_threads = 1
    options.profile_file_prefix = str(path)
    session = onnxruntime.InferenceSession(str(model_path), options)
    for _ in range(1 + STEPS):
        session.run(None, {"images": images(batch).numpy()})
    Path(session.end_profiling()).rename(path)


def main(folder: Path) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = SmallNet()
    figures = {}
    for batch, trains in [(batch, False) for batch in BATCHES] + [(4, True)]:
        name = f"smallnet-{'training' if trains else 'batch'}{batch}"
        recording = record_pytorch(model, batch, trains, stack=True)
        save_trace(recording, folder / f"{name}.json.gz")
        figures[name] = averages(recording)
    rows = record_pytorch(model, 4, trains=False, stack=False).key_averages()
    table = rows.table(sort_by="self_cpu_time_total", row_limit=12)
    (folder / "smallnet-batch4.txt").write_text(table, "utf-8")
    (folder / "key-averages.json").write_text(json.dumps(figures) + "\n", "utf-8")

    model_path = folder / "smallnet.onnx"
    axes = {"images": {0: "n"}}
    torch.onnx.export(
        model.eval(), (images(1),), model_path, input_names=["images"], dynamic_axes=axes,
        opset_version=20, dynamo=False,
    )
    for batch in BATCHES[:2]:
        record_onnxruntime(model_path, batch, folder / f"smallnet-batch{batch}.json")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
