"""Measures `estimate --predict` on tuning logs, for the table in docs/formulas.md.

Usage: predictions.py PROGRAM LOG...

For each device it takes out all convolutions of one family of input sizes, and predicts their sum:
once from the device's other records alone, and once with the log's other devices too.
"""

from __future__ import annotations

import csv
import io
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

Row = dict[str, str]
COLUMNS = ["name", "kind", "device", "time_s", "workload_batch", "dtype", "workload"]


@dataclass
class Score:
    layer_errors: list[float] = field(default_factory=list)
    sum_errors: list[float] = field(default_factory=list)
    sums_in_range: int = 0

    def __str__(self) -> str:
        if not self.sum_errors:
            return "| |"
        worst = max(self.sum_errors, key=abs)
        return (f"{statistics.median(self.layer_errors):.0%} | {worst:+.0%} | "
                f"{self.sums_in_range} of {len(self.sum_errors)}")


def answer(*arguments: str) -> str:
    return subprocess.run(arguments, capture_output=True, text=True, check=True).stdout


def family_of(row: Row) -> int:
    width = int(row["workload"].split()[1].split("x")[-1])
    return int(4 * math.log2(width) + 1e-9) % 4


def write_sheet(path: Path, rows: list[Row]) -> str:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return str(path)


def add_trial(score: Score, program: str, held_out: list[Row], known: list[Row]) -> None:
    def ask(rows: list[Row]) -> str:
        network = [{**row, "kind": "network", "time_s": "", "device": "network"} for row in rows]
        with tempfile.TemporaryDirectory() as folder:
            return answer(program, "estimate", write_sheet(Path(folder, "network.csv"), network),
                          "--from", write_sheet(Path(folder, "known.csv"), known),
                          "--run", rows[0]["device"], "--predict", "--json")

    # The answer lists workloads by name, so those that share one are taken once.
    rows = list({row["name"]: row for row in held_out}.values())
    predicted = {entry["name"]: entry["predicted_times_s"][0]
                 for entry in json.loads(ask(rows))["workloads"]}
    rows = [row for row in rows if predicted.get(row["name"])]
    if len(rows) < 4:
        return
    total = json.loads(ask(rows))["estimates"][0]
    true_s = sum(float(row["time_s"]) for row in rows)
    score.layer_errors += [abs(predicted[row["name"]] / float(row["time_s"]) - 1) for row in rows]
    score.sum_errors.append(total["predicted_time_s"] / true_s - 1)
    score.sums_in_range += total["predicted_low_s"] <= true_s <= total["predicted_high_s"]


def main(program: str, *logs: str) -> None:
    for log in logs:
        by_device: dict[str, list[Row]] = defaultdict(list)
        for row in csv.DictReader(io.StringIO(answer(program, "layers", log, "--csv"))):
            if row["time_s"] and row["workload"].startswith("conv "):
                by_device[row["device"]].append(row)
        for device, rows in by_device.items():
            others = [row for name, own in by_device.items() if name != device for row in own]
            alone, helped = Score(), Score()
            for family in {family_of(row) for row in rows}:
                held_out = [row for row in rows if family_of(row) == family]
                rest = [row for row in rows if family_of(row) != family]
                if rest:
                    add_trial(alone, program, held_out, rest)
                if rest and others:
                    add_trial(helped, program, held_out, rest + others)
            if alone.sum_errors:
                print(f"| {device} | {len(rows)} | {alone} | {helped} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
