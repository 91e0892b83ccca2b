"""Writes what Python itself prints for each program in programs/, as NAME.out.

It needs NumPy. The mini_tf_* programs also need, on PYTHONPATH, the Python library that docs/language.md
describes under mini_tf. That file is not part of this project, so without it their outputs are left as they are.
"""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

for program in sorted((Path(__file__).parent / "programs").glob("*.py")):
    if program.name.startswith("mini_tf_") and find_spec("mini_tf") is None:
        continue
    # -P keeps programs/ off the import path, where numbers.py would hide the standard module.
    output: bytes = subprocess.run([sys.executable, "-P", program], check=True, stdout=subprocess.PIPE).stdout
    program.with_suffix(".out").write_bytes(output)
