"""Writes what Python itself prints for each program in programs/, as NAME.out.

It needs NumPy, and for the course_* programs the course's mini_tf.py on PYTHONPATH.
"""

import subprocess
import sys
from pathlib import Path

for program in sorted((Path(__file__).parent / "programs").glob("*.py")):
    # -P keeps programs/ off the import path, where numbers.py would hide the standard module.
    output: bytes = subprocess.run([sys.executable, "-P", program], check=True, stdout=subprocess.PIPE).stdout
    program.with_suffix(".out").write_bytes(output)
