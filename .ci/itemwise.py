#!/usr/bin/env python3
"""Copy a list of corpus checks, with a check of its own for each item of an expected list.

The checker applies a check's stated tolerance to a single figure, but drops it inside a list.
"""

import json
import sys
from typing import Any


def itemwise(check: dict[str, Any]) -> list[dict[str, Any]]:
    if "within" not in check or not isinstance(check["is"], list):
        return [check]
    length = {**check, "get": f"({check['get']})|length", "is": len(check["is"])}
    return [length] + [
        {**check, "get": f"({check['get']})[{index}]", "is": item}
        for index, item in enumerate(check["is"])
    ]


def main() -> None:
    entries = json.load(sys.stdin)
    for entry in entries:
        if "checks" in entry:
            entry["checks"] = [one for check in entry["checks"] for one in itemwise(check)]
    json.dump(entries, sys.stdout)


if __name__ == "__main__":
    main()
