"""Writes made-up Nsight Systems exports and XProf protobufs, of any size.

Run by itself, it writes the two small ones among the fixtures. Times here are in microseconds.
"""

from __future__ import annotations

import sqlite3
import struct
from pathlib import Path

from growth import field, varint

SCHEMA = """
PRAGMA page_size = 512;
PRAGMA journal_mode = OFF;
CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
CREATE TABLE TARGET_INFO_GPU (id INTEGER, name TEXT);
CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, correlationId, globalPid,
    demangledName, gridX, gridY, gridZ, blockX, blockY, blockZ);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, streamId, correlationId, globalPid,
    copyKind);
CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId);
CREATE TABLE NVTX_EVENTS (start, end, eventType, globalTid, domainId, text, textId);
INSERT INTO TARGET_INFO_GPU VALUES (0, 'Unused GPU'), (1, 'Tesla T4');
INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, 'cudaMemcpyAsync_v3020'),
    (3, 'volta_sgemm_128x64_tn'), (4, 'relu_kernel'), (5, 'HOSTNAME=secret-host'), (6, 'forward');
"""
PROCESS = 77 << 24


def write_export(path: Path, steps: int, blocks: int = 1) -> None:
    """A block takes 1000: a product of 200, a ReLU of 20 or 40, a copy of 10, 300 backward."""
    path.unlink(missing_ok=True)
    database = sqlite3.connect(path)
    database.executescript(SCHEMA if blocks == 1 else SCHEMA.replace("= 512", "= 4096"))
    rows: dict[str, list[tuple[object, ...]]] = {}
    calls = 0

    def add(table: str, start: int, length: int, *rest: object) -> None:
        rows.setdefault(table, []).append((1000 * start, 1000 * (start + length), *rest))

    def launch(at: int, thread: int, name: int, start: int, length: int) -> None:
        nonlocal calls
        calls += 1
        add("CUPTI_ACTIVITY_KIND_RUNTIME", at, 5, PROCESS + thread, calls, 1 if name else 2)
        table, rest = ("KERNEL", (name, 4, 2, 1, 256, 1, 1)) if name else ("MEMCPY", (1,))
        add(f"CUPTI_ACTIVITY_KIND_{table}", start, length, 1, 7, calls, PROCESS, *rest)

    def mark(start: int, length: int, thread: int, text: str | None) -> None:
        add("NVTX_EVENTS", start, length, 59, PROCESS + thread, 0, text, None if text else 6)

    launch(100, 1, 4, 110, 50)
    for step in range(steps):
        mark(1000 + 1000 * blocks * step, 1000 * blocks - 100, 1, f"step {step}")
        for block in range(blocks):
            now = 1000 + 1000 * (blocks * step + block)
            numbers = f", seq = {calls}, op_id = {3 * calls}"
            mark(now, 400, 1, f"block{block}" if blocks > 1 else None)
            mark(now + 10, 90, 1, f"aten::linear{numbers}, sizes = [[8, 16], [32, 16], []]")
            mark(now + 20, 70, 1, f"aten::addmm{numbers}")
            launch(now + 30, 1, 3, now + 100, 200)
            launch(now + 200, 1, 4, now + 310, 20 + 20 * (step % 2))
            launch(now + 450, 1, 0, now + 460, 10)
            mark(now + 500, 100, 2, f"autograd::engine::evaluate_function: MmBackward0{numbers}")
            mark(now + 510, 80, 2, f"aten::mm{numbers}")
            launch(now + 520, 2, 3, now + 600, 300)
        for table, values in rows.items():
            holes = ", ".join("?" * len(values[0]))
            database.executemany(f"INSERT INTO {table} VALUES ({holes})", values)
        rows.clear()
    database.commit()
    database.close()


class Plane:
    def __init__(self, name: str) -> None:
        self.name = name
        self.events: dict[str, int] = {}
        self.stats: dict[str, int] = {}
        self.lines: dict[str, bytearray] = {}
        self.own_stats = b""

    def stat(self, name: str, value: int | float | str) -> bytes:
        head = field(1, self.stats.setdefault(name, len(self.stats) + 1))
        if isinstance(value, str):
            return head + field(7, self.stats.setdefault(value, len(self.stats) + 1))
        return head + (field(3, value) if isinstance(value, int)
                       else varint(2 * 8 + 1) + struct.pack("<d", value))

    def add(self, line: str, name: str, start: int, length: int, /, **stats: int | str) -> None:
        event = field(1, self.events.setdefault(name, len(self.events) + 1))
        event += field(2, start * 10**6) + field(3, length * 10**6)
        event += b"".join(field(4, self.stat(key, value)) for key, value in stats.items())
        self.lines.setdefault(line, bytearray()).extend(field(4, event))

    def encoded(self) -> bytes:
        parts = [field(2, self.name)]
        parts += [field(3, field(2, name) + field(3, 5000) + bytes(events))
                  for name, events in self.lines.items()]
        for number, names in ((4, self.events), (5, self.stats)):
            parts += [field(number, field(1, key) + field(2, field(1, key) + field(2, name)))
                      for name, key in names.items()]
        return field(1, b"".join(parts) + self.own_stats)


def write_space(path: Path, steps: int, blocks: int = 1) -> None:
    """JAX on a GPU. A block has a product of two kernels (150, 50), and its gradient (300)."""
    host, device = Plane("/host:CPU"), Plane("/device:GPU:0")
    device.own_stats = field(6, device.stat("gpu_device_name", "Tesla T4"))
    calls = 0
    for step in range(steps):
        host.add("python", "train", 1000 * blocks * step, 1000 * blocks - 100, step_num=step)
        for block in range(blocks):
            now = 1000 * (blocks * step + block)
            for start, length, kernel, operation, scope in [
                (100, 150, "volta_sgemm_128x64_nn", "gemm", f"jvp(dense{block})"),
                (250, 50, "splitKreduce_kernel", "gemm", f"jvp(dense{block})"),
                (600, 300, "volta_sgemm_128x64_nt", "gradient", f"transpose(jvp(dense{block}))"),
            ]:
                calls += 1
                host.add("python", "cuLaunchKernel", now + start - 50, 5, correlation_id=calls)
                device.add("Stream #7(Compute)", kernel, now + start, length, correlation_id=calls,
                           hlo_op=f"{operation}.{block}", hlo_module="jit_train", program_id=9,
                           name=f"jit(train)/jit(main)/{scope}/dot_general")
            device.add("XLA Modules", "jit_train(9)", now + 100, 800)
    with path.open("wb") as file:
        for plane in (device, host, Plane("/device:GPU:1")):
            file.write(plane.encoded())
        file.write(field(4, "secret-host"))


if __name__ == "__main__":
    fixtures = Path(__file__).resolve().parent.parent / "fixtures"
    write_export(fixtures / "nsys/training.sqlite", 4)
    write_space(fixtures / "xprof/jax-gpu.xplane.pb", 3)
