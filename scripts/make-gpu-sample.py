#!/usr/bin/env python3
"""Write the made-up GPU trace of the samples, in the format of torch.profiler.

Usage: make-gpu-sample.py OUT.json.gz

No GPU recorded it. It runs a small vision transformer on two clocks, and each kernel takes as long
as its FLOPs or bytes do at the rates below.
"""

from __future__ import annotations

import gzip
import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BATCH, TOKENS, WIDTH, HEADS, BLOCKS, STEPS = 24, 576, 768, 12, 6, 5
FLOPS_PER_US = 150e6
BYTES_PER_US = 1.2e6
GEMM = "made_up_bf16_s16816gemm"


class Program:
    def __init__(self) -> None:
        self.events: list[dict[str, Any]] = []
        self.now = 0.0
        self.gpu_end = 0.0

    def add(self, category: str, name: str, span: tuple[float, float], **arguments: Any) -> None:
        place = {"pid": 0, "tid": 7} if "stream" in arguments else {"pid": 1, "tid": 1}
        times = {"ts": round(span[0], 1), "dur": round(span[1] - span[0], 1)}
        self.events.append(
            {"ph": "X", "cat": category, "name": name, **place, **times, "args": arguments}
        )

    @contextmanager
    def inside(
        self, name: str, category: str = "python_function", **arguments: Any
    ) -> Iterator[None]:
        start = self.now
        self.now += 3
        yield
        self.now += 3
        self.add(category, name, (start, self.now), **arguments)

    def launch(self, call: str, category: str, name: str, length: float) -> None:
        correlation = len(self.events) + 1
        self.add("cuda_runtime", call, (self.now, self.now + 5), correlation=correlation)
        self.now += 5
        start = max(self.now, self.gpu_end + 1)
        self.gpu_end = start + length
        self.add(category, name, (start, self.gpu_end), correlation=correlation, device=0, stream=7)

    def operator(self, name: str, kernel: str, length: float, *shapes: list[int]) -> None:
        types = ["c10::BFloat16"] * len(shapes)
        with self.inside(f"aten::{name}", "cpu_op", **{"Input Dims": shapes, "Input type": types}):
            self.launch("cudaLaunchKernel", "kernel", kernel, length)

    def pointwise(self, name: str, shape: list[int], kernel: str = "") -> None:
        kernel = kernel or f"at::native::vectorized_elementwise_kernel<4, {name}_functor>"
        self.operator(name, kernel, 4 * math.prod(shape) / BYTES_PER_US, shape)

    def linear(self, inputs: int, outputs: int) -> None:
        length = 2 * BATCH * TOKENS * inputs * outputs / FLOPS_PER_US
        self.operator("linear", GEMM, length, [BATCH, TOKENS, inputs], [outputs, inputs])

    def copy(self, kind: str, size: float) -> None:
        with self.inside("aten::to", "cpu_op"):
            self.launch("cudaMemcpyAsync", "gpu_memcpy", f"Memcpy {kind}", 2 + size / 12e3)
            self.add("cuda_runtime", "cudaStreamSynchronize", (self.now, self.gpu_end + 2))
            self.now = self.gpu_end + 2

    def attention(self) -> None:
        values = [BATCH, HEADS, TOKENS, WIDTH // HEADS]
        scores = [BATCH, HEADS, TOKENS, TOKENS]
        length = 2.6 * math.prod(scores) / BYTES_PER_US
        self.linear(WIDTH, 3 * WIDTH)
        self.operator("matmul", GEMM, length, values, [*values[:2], values[3], values[2]])
        self.pointwise("mul", scores)
        self.pointwise("softmax", scores, "softmax_warp_forward")
        self.operator("matmul", GEMM, length, scores, values)
        self.linear(WIDTH, WIDTH)

    def mlp(self) -> None:
        self.linear(WIDTH, 4 * WIDTH)
        self.pointwise("gelu", [BATCH, TOKENS, 4 * WIDTH])
        self.linear(4 * WIDTH, WIDTH)

    def block(self, number: int) -> None:
        parts = [
            ("Attention", "vit.py(18): attend", self.attention),
            ("Mlp", "vit.py(34): mix", self.mlp),
        ]
        for module, frame, run in parts:
            self.pointwise("layer_norm", [BATCH, TOKENS, WIDTH], "vectorized_layer_norm_kernel")
            with self.inside(f"nn.Module: {module}_{number}"), self.inside(frame):
                run()
            self.pointwise("add", [BATCH, TOKENS, WIDTH])

    def step(self, number: int) -> None:
        with self.inside("images.py(9): preprocess"):
            for image in range(BATCH):
                for frame, length in (("(21): decode", 310), ("(30): resize", 170)):
                    with self.inside("images.py" + frame):
                        self.now += length + 7 * ((image + 2 * number) % 5)
        self.copy("HtoD (Pageable -> Device)", 2 * BATCH * TOKENS * WIDTH)
        with self.inside("nn.Module: ViT_0"), self.inside("vit.py(61): forward"):
            for block in range(BLOCKS):
                with self.inside(f"nn.Module: Block_{block}"):
                    self.block(block)
        self.copy("DtoH (Device -> Pageable)", 8 * BATCH)


def main() -> None:
    program = Program()
    for number in range(STEPS):
        with program.inside(f"ProfilerStep#{number}", "user_annotation"):
            with program.inside("classify.py(40): classify"):
                program.step(number)
    trace = {
        "schemaVersion": 1,
        "deviceProperties": [{"id": 0, "name": "Made-up GPU"}],
        "traceEvents": program.events,
    }
    Path(sys.argv[1]).write_bytes(gzip.compress(json.dumps(trace, indent=0).encode(), mtime=0))


if __name__ == "__main__":
    main()
