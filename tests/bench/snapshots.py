"""Writes made-up PyTorch memory snapshots, of any size.

Run by itself, it writes the pickles among the fixtures.
"""

from __future__ import annotations

import pickle
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

MIB = 1 << 20
TORCH = "/home/ada/venv/lib/python3.12/site-packages/torch"
Record = dict[str, Any]
Stack = list[Record]


@cache
def frame(filename: str, line: int, name: str) -> Record:
    """Equal frames are one object, as in PyTorch, so the pickle refers back to them."""
    return {"filename": filename, "line": line, "name": name}


class Allocator:
    """It gives each block a segment, and hands a free one out again for the same size."""

    def __init__(self, native_frames: int) -> None:
        self.plumbing = [frame("??", 0, f"c10::dispatch{i}()") for i in range(native_frames)]
        self.events: list[Record] = []
        self.sizes: dict[int, int] = {}
        self.stacks: dict[int, Stack] = {}
        self.cached: dict[int, list[int]] = defaultdict(list)
        self.end = 0x7F00_0000_0000

    def record(self, action: str, address: int, frames: Stack) -> None:
        self.events.append({
            "action": action, "addr": address, "size": self.sizes[address], "stream": 0,
            "time_us": 1_750_000_000_000_000 + 10 * len(self.events),
            "compile_context": "".join(["N", "/A"]), "user_metadata": "", "frames": frames})

    def allocate(self, mebibytes: int, stack: Stack) -> int:
        size = mebibytes * MIB
        frames = self.plumbing + stack
        if not self.cached[size]:
            self.cached[size].append(self.end)
            self.sizes[self.end] = size
            self.record("segment_alloc", self.end, frames)
            self.end += size
        address = self.cached[size].pop()
        self.stacks[address] = frames
        self.record("alloc", address, frames)
        return address

    def free(self, address: int, stack: Stack) -> None:
        frames = self.plumbing + stack
        self.record("free_requested", address, frames)
        self.record("free_completed", address, frames)
        del self.stacks[address]
        self.cached[self.sizes[address]].append(address)

    def snapshot(self) -> Record:
        segments = [
            {"device": 0, "address": address, "total_size": size, "stream": 0,
             "segment_type": "large", "segment_pool_id": (0, 0), "is_expandable": False,
             "blocks": [{"address": address, "size": size, "requested_size": size,
                         "state": "active_allocated" if address in self.stacks else "inactive",
                         "frames": self.stacks.get(address, [])}]}
            for address, size in self.sizes.items()]
        return {"segments": segments, "device_traces": [self.events, []],
                "allocator_settings": {"max_split_size": -1, "garbage_collection_threshold": 0.0}}


def training(steps: int, blocks: int, native_frames: int) -> Record:
    """A block has 8 MiB of weights and keeps 16 for the backward pass. Each step leaks 2."""
    def main(line: int) -> Stack:
        return [frame("/home/ada/train.py", line, "main")]

    def forward(line: int) -> Stack:
        call = frame(f"{TORCH}/nn/modules/module.py", 1750, "_call_impl")
        return [frame("??", 0, "at::_ops::mm::call(at::Tensor const&)"),
                frame("/home/ada/model.py", line, "forward"), call,
                frame("/home/ada/model.py", 50, "forward"), call, *main(40)]

    backward = [frame("??", 0, "torch::autograd::generated::MmBackward0::apply(std::vector)"),
                frame("??", 0, "torch::autograd::Engine::evaluate_function(std::shared_ptr)")]
    optimizer = [frame(f"{TORCH}/optim/adam.py", 220, "step"), *main(42)]
    gpu = Allocator(native_frames)
    for _ in range(blocks):
        gpu.allocate(8, [frame(f"{TORCH}/nn/modules/module.py", 930, "_apply"), *main(20)])
    for step in range(steps):
        activations = []
        for block in range(blocks):
            scratch = gpu.allocate(4, forward(100 + 2 * block))
            activations.append(gpu.allocate(16, forward(101 + 2 * block)))
            gpu.free(scratch, forward(101 + 2 * block))
        gradients = []
        for activation in reversed(activations):
            scratch = gpu.allocate(16, backward)
            gradients.append(gpu.allocate(8, backward))
            gpu.free(activation, backward)
            gpu.free(scratch, backward)
        for _ in range(2 * blocks if step == 0 else 0):
            gpu.allocate(8, optimizer)
        gpu.free(gpu.allocate(8, optimizer), optimizer)
        for gradient in gradients:
            gpu.free(gradient, main(43))
        gpu.allocate(2, main(44))
    return gpu.snapshot()


def write_training(path: Path, megabytes: int, native_frames: int) -> None:
    short, long = (len(pickle.dumps(training(steps, 48, native_frames), 4)) for steps in (20, 40))
    step = (long - short) // 20
    with path.open("wb") as file:
        pickle.dump(training(megabytes * 10**6 // step, 48, native_frames), file, 4)


def fragmented_in_2023() -> Record:
    """Three segments of 40 MiB have their upper halves in use when 30 MiB are wanted."""
    stack = [frame("cache.py", 27, "grow")]
    starts = [0xFF00_0000_0000_0000 + 40 * MIB * index for index in range(3)]
    segments = [
        {"device": 1, "address": start, "total_size": 40 * MIB, "stream": 0,
         "segment_type": "large",
         "blocks": [{"size": 20 * MIB, "state": "inactive"},
                    {"size": 20 * MIB, "state": "active_allocated",
                     "history": [{"addr": start + 20 * MIB, "real_size": 20 * MIB - 100,
                                  "frames": stack}]}]}
        for start in starts]
    events: list[Record] = [
        {"action": action, "addr": start, "size": 20 * MIB, "stream": 0, "frames": stack}
        for start in starts for action in ("free_requested", "free_completed")]
    events.append({"action": "oom", "device_free": MIB, "size": 30 * MIB, "stream": 0,
                   "frames": [frame("model.py", 31, "forward")]})
    return {"segments": segments, "device_traces": [[], events]}


if __name__ == "__main__":
    fixtures = Path(__file__).resolve().parent.parent / "fixtures/pytorch-memory"
    (fixtures / "training.pickle").write_bytes(pickle.dumps(training(4, 2, 2), 5))
    (fixtures / "fragmented-2023.pickle").write_bytes(pickle.dumps(fragmented_in_2023(), 2))
