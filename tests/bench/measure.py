"""Measure Layerscope and its peers. scripts/bench runs this; docs/performance.md explains it."""

from __future__ import annotations

import argparse
import csv
import importlib.util
import json
import math
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import generate
import gpufiles
import growth
import runaways
import snapshots

HERE = Path(__file__).resolve().parent
Command = list[str | Path]


@dataclass
class Result:
    seconds: float
    megabytes: float
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def run_once(command: Command, threads: str = "") -> Result:
    start = time.perf_counter()
    environment = {**os.environ, "LAYERSCOPE_THREADS": threads}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return Result(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, output)


def race(commands: list[Command], rounds: int) -> list[Result]:
    """The median of each command. They take turns, so that all meet the same disturbances."""
    results = zip(*[[run_once(command) for command in commands] for _ in range(rounds)])
    return [
        Result(
            statistics.median(run.seconds for run in runs),
            max(run.megabytes for run in runs),
            runs[0].output,
        )
        for runs in results
    ]


def made(path: Path, write: Callable[[Path], object]) -> Path:
    if not path.exists():
        partial = path.with_name("partial")
        write(partial)
        partial.rename(path)
    return path


def packed(path: Path, tool: str) -> Path:
    def write(target: Path) -> None:
        with target.open("wb") as out:
            subprocess.run([tool, "-c", path], stdout=out, check=True)

    return made(path.with_name(f"{path.name}.{tool}"), write)


def check_totals(program: Path, kind: str, path: Path, peer: Result) -> None:
    command: Command = [program, "layers", path, "--json"]
    output = run_once(command).output
    if output != run_once(command, threads="1").output:
        sys.exit(f"{kind}: the result depends on the number of threads")
    layers = [layer for layer in json.loads(output)["layers"] if layer["time_s"] is not None]
    rows = len(layers) if kind == "log" else len({layer["type"] for layer in layers})
    seconds = math.fsum(layer["time_s"] for layer in layers)
    theirs = json.loads(peer.output)
    if rows != theirs["rows"] or not math.isclose(seconds, theirs["seconds"], rel_tol=1e-9):
        sys.exit(f"{kind}: Layerscope has {rows} rows and {seconds} s, the peer {theirs}")


def measure_format(program: Path, folder: Path, kind: str, large: bool) -> None:
    def sized(megabytes: int) -> Path:
        if kind == "log":
            return made(folder / f"log{megabytes}", lambda to: generate.write_log(to, megabytes))
        return made(folder / f"trace{megabytes}", lambda to: generate.write_trace(to, megabytes))

    path = sized(300)
    copies = {tool: packed(path, tool) for tool in ("gzip", "zstd")}
    commands: list[Command] = [[program, "summary", file] for file in (path, *copies.values())]
    ours, *unpacked, peer = race([*commands, [sys.executable, HERE / "peers.py", kind, path]], 5)
    check_totals(program, kind, path, peer)
    print(f"{kind}, 300 MB: {ours} ({300 / ours.seconds:.0f} MB/s); peer {peer}; "
          f"{peer.seconds / ours.seconds:.1f} times as fast; totals agree")
    for tool, result in zip(copies, unpacked):
        print(f"  {tool}: {result}; {result.seconds / ours.seconds:.2f} times the plain time")
    if kind == "trace":
        summary, overview = race([commands[0], [program, "overview", path]], 5)
        print(f"  overview: {overview}; {overview.seconds / summary.seconds:.2f} times the summary")
    if large:
        # Ten small runs last as long as a large one, and so meet as many disturbances.
        cache: Command = ["wc", "-l", sized(3000)]  # It may have left the page cache meanwhile.
        *small, _, big = race([*[commands[0]] * 10, cache, [program, "summary", sized(3000)]], 3)
        seconds = statistics.mean(result.seconds for result in small)
        print(f"  3 GB: {big}; {big.seconds / seconds:.1f} times the time and "
              f"{big.megabytes / small[0].megabytes:.1f} times the memory")


def measure_split(program: Path, trace: Path) -> None:
    peers = ["split", "hta"] if importlib.util.find_spec("hta") else ["split"]
    commands: list[Command] = [[sys.executable, HERE / "peers.py", peer, trace] for peer in peers]
    ours, *theirs = race([[program, "steps", trace, "--json"], *commands], 5)
    gpu = json.loads(ours.output)["gpus"][0]
    busy = gpu["span_s"] - gpu["idle_s"]
    print(f"busy and idle, {trace.name}: {ours}; {busy:.6f} and {gpu['idle_s']:.6f} s")
    for peer, result in zip(peers, theirs):
        split = json.loads(result.output.splitlines()[-1])
        print(f"  {peer}: {result}; {split['busy_s']:.6f} and {split['idle_s']:.6f} s; "
              f"{result.seconds / ours.seconds:.1f} times as long")
    if "hta" not in peers:
        print("  Holistic Trace Analysis is not installed in this Python")


def measure_join(program: Path, replay: Path, folder: Path) -> None:
    alone = folder / f"alone-{replay.name}"  # There it has no captures beside it.
    alone.write_bytes(replay.read_bytes())
    joined, bare = race([[program, "layers", path] for path in (replay, alone)], 5)
    if b"layers from the capture" not in joined.output:
        sys.exit(f"join: no capture beside {replay} fits it")
    print(f"layers of {replay.name} with its capture: {joined}; without: {bare}")


def measure_growth(program: Path, folder: Path) -> None:
    for unit, command, size, write in growth.CASES:
        paths = [folder / f"{unit}{count}" for count in (size, 10 * size)]
        # In another process, since a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            list(pool.map(write, paths, (size, 10 * size)))
        small, big = race([[program, *command.split(), path] for path in paths], 3)
        print(f"{command}, {size} {unit}: {small}; ten times as many: {big}; "
              f"{big.seconds / small.seconds:.1f} times the time and "
              f"{big.megabytes / small.megabytes:.1f} times the memory")


def measure_gpu_files(program: Path, folder: Path) -> None:
    for name, write, steps in [("export", gpufiles.write_export, 1600),
                               ("space", gpufiles.write_space, 3400)]:
        paths = [folder / f"{name}{count}" for count in (steps // 10, steps)]
        with ProcessPoolExecutor(1) as pool:
            for path, count in zip(paths, (steps // 10, steps)):
                if not path.exists():
                    pool.submit(write, path, count, 1000).result()
        for path, result in zip(paths, race([[program, "summary", path] for path in paths], 3)):
            kernels = re.search(rb"[\d,]+ kernels", result.output)
            print(f"{name}, {path.stat().st_size / 1e6:.0f} MB, "
                  f"{kernels[0].decode() if kernels else 'no kernels'}: {result}")
    measure_kernels(program, folder / "export160")


def measure_kernels(program: Path, export: Path) -> None:
    nsys = next(Path(sys.prefix).glob("nsight-compute-*/host/target-linux-*/nsys"), None)
    if not nsys:
        print("kernels: nsys is not installed beside this Python")
        return
    named = export.with_suffix(".sqlite")  # nsys goes by the extension.
    if not named.exists():
        named.hardlink_to(export)
    report: Command = [nsys, "stats", "-q", "--report", "cuda_gpu_kern_sum", "-f", "csv", named]
    ours, peer = race([[program, "kernels", export, "--json"], report], 5)
    seconds = math.fsum(kernel["total_time_s"]
                        for kernel in json.loads(ours.output)["kernels"])
    rows = csv.DictReader(peer.output.decode().strip().splitlines())
    if not math.isclose(seconds, sum(int(row["Total Time (ns)"]) for row in rows) / 1e9):
        sys.exit(f"kernels: Layerscope has {seconds} s, nsys {peer.output!r}")
    print(f"kernels: {ours}; nsys stats {peer}; {ours.seconds / peer.seconds:.2f} times its time; "
          "totals agree")


def snapshot_of(folder: Path, megabytes: int, native_frames: int) -> Path:
    def write(path: Path) -> None:
        with ProcessPoolExecutor(1) as pool:
            pool.submit(snapshots.write_training, path, megabytes, native_frames).result()

    return made(folder / f"snapshot{megabytes}-{native_frames}", write)


def measure_snapshots(program: Path, folder: Path) -> None:
    # It leaves at once, so that freeing what was loaded does not count against Python.
    load = "import os, pickle, sys; data = pickle.load(open(sys.argv[1], 'rb')); os._exit(0)"
    for native_frames in (32, 0):
        tenth, whole = (snapshot_of(folder, size, native_frames) for size in (100, 1000))
        small, ours, peer = race([[program, "memory", tenth], [program, "memory", whole],
                                  [sys.executable, "-c", load, whole]], 3)
        print(f"snapshot of {whole.stat().st_size / 1e6:.0f} MB, {native_frames} C++ frames: "
              f"{ours}; pickle.load {peer}; {peer.seconds / ours.seconds:.1f} times as fast in "
              f"{ours.megabytes / peer.megabytes:.0%} of the memory; against a tenth, "
              f"{ours.seconds / small.seconds:.1f} times the time and "
              f"{ours.megabytes / small.megabytes:.1f} times the memory")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("folder", type=Path, help="where the inputs are kept")
    parser.add_argument("--quick", action="store_true", help="leave out the 3 GB files")
    parts = ("log", "trace", "split", "join", "gpu", "snapshot", "growth", "limits", "window")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--replay", type=lambda path: Path(path).resolve(),
                        help="a real trace of CUDA graphs, with capture_traces/ beside it")
    parser.add_argument("--trace", type=lambda path: Path(path).resolve(),
                        help="a real PyTorch trace of one GPU, for the busy and idle split")
    options = parser.parse_args()
    options.build = options.build.resolve()
    folder: Path = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)

    for kind in ("log", "trace"):
        if options.only in (None, kind):
            measure_format(options.build / "bin/layerscope", folder, kind, not options.quick)
    if options.only in (None, "split") and options.trace:
        measure_split(options.build / "bin/layerscope", options.trace)
    if options.only in (None, "join") and options.replay:
        measure_join(options.build / "bin/layerscope", options.replay, folder)
    if options.only in (None, "gpu"):
        measure_gpu_files(options.build / "bin/layerscope", folder)
    if options.only in (None, "snapshot"):
        measure_snapshots(options.build / "bin/layerscope", folder)
    if options.only in (None, "growth"):
        measure_growth(options.build / "bin/layerscope", folder)
    if options.only in (None, "limits"):
        runaways.measure(options.build / "bin/layerscope", folder)
    if options.only in (None, "window"):
        inputs = [
            made(folder / "trace1000", lambda path: generate.write_trace(path, 1000)),
            made(folder / "sheet25000", lambda path: generate.write_sheet(path, 25_000)),
            made(folder / "trials", lambda path: generate.write_log(path, 730, 1, 1)),
            made(folder / "graph", lambda path: growth.write_transformer(path, 10_000)),
            snapshot_of(folder, 1000, 32),
        ]
        sys.stdout.flush()
        screen = ["xvfb-run", "--auto-servernum", "--server-args", "-screen 0 1920x1080x24"]
        subprocess.run([*screen, options.build / "tests/bench_window", *inputs], check=True)


if __name__ == "__main__":
    main()
