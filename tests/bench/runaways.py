"""Feed Layerscope endless or absurd input under a cap on memory and time, to see it stop."""

from __future__ import annotations

import subprocess
import sys
import time
from pathlib import Path

MEMORY_KB = 8_000_000
SECONDS = 60
TRACE_START = """printf '{"traceEvents": [{"ph": "X", "name": "a", "ts": 1, "dur": 1},'"""
DOCUMENT_START = """'[{"count": 1}, {"name": "a", "timeMs": 1, "averageMs": 1}'"""
ENDLESS_TEXT = "tr '\\0' x </dev/zero"
COMMENTS = 'yes "#$(printf %9999s)"'
RECORD = """'{"i": ["cuda", "t", [], {}, null, {}], "r": [[1], 0, 1, 1]}'"""

# What to call it, the shell command that writes it, and what the refusal must say.
CASES = (
    ("endless line", f"printf 'name,ms\\na,1.5\\n'; {ENDLESS_TEXT}", "a record is over"),
    ("endless event", f"""{TRACE_START}; printf '{{"name": "'; {ENDLESS_TEXT}""", "a record is"),
    ("endless document", f"echo {DOCUMENT_START}; {ENDLESS_TEXT}", "limit for this format"),
    ("endless layers", "echo name,ms; yes a,1.5", "layers, which is the limit"),
    ("endless runs", "echo name,ms,batch; seq inf | sed s/^/a,1.5,/", "runs, which is the limit"),
    ("deep nesting", f"""echo {RECORD}; printf '{{"i": '; yes [ | head -n 50M | tr -d '\\n'""",
     "nested over"),
    ("zstd bomb", f"echo {RECORD} | zstd; {COMMENTS} | head -c 1G | zstd >bomb;"
     "while cat bomb; do :; done", "unpacks to over"),
)


def measure(program: Path, folder: Path) -> None:
    for name, writer, refusal in CASES:
        script = f"({writer}) | (ulimit -v {MEMORY_KB}; exec timeout {SECONDS} $0 summary -)"
        start = time.perf_counter()
        result = subprocess.run(
            ["bash", "-c", script, program], cwd=folder, capture_output=True, text=True
        )
        if result.returncode not in (0, 1) or refusal not in result.stderr:
            sys.exit(f"{name}: status {result.returncode}, {result.stderr}")
        print(f"limits: {name}: refused after {time.perf_counter() - start:.1f} s")
