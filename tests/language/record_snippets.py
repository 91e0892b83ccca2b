"""Writes what Python itself prints for each line of a file in snippets/, or null where it raises, as NAME.json.

Usage: python record_snippets.py snippets/NAME.txt
numpy.txt needs NumPy 2, and tensorflow.txt needs TensorFlow 1.14, which runs on Python 3.7.
"""

import contextlib
import io
import json
import sys
from pathlib import Path
from typing import Optional


def printed_by(source: str) -> Optional[str]:
    if "tensorflow" in sys.modules:
        sys.modules["tensorflow"].reset_default_graph()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(source, {"__name__": "__main__"})
        except Exception:
            return None
    return output.getvalue()


path: Path = Path(sys.argv[1])
prelude, snippets = path.read_text().split("\n---\n")
results: list = [printed_by(f"{prelude}\n{line}") for line in snippets.splitlines()]
path.with_suffix(".json").write_text(json.dumps(results, indent=2) + "\n")
