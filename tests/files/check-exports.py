"""Runs onnx.checker, with shape inference, on every model in a folder.

Usage: LAZYGRAD_EXPORTS=FOLDER npm test -- tests/files/export-ops.test.mjs
       python tests/files/check-exports.py FOLDER
"""

import sys
from pathlib import Path

import onnx

paths = sorted(Path(sys.argv[1]).glob("*.onnx"))
failures = 0
for path in paths:
    try:
        onnx.checker.check_model(path, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        failures += 1
        print(f"{path.name}: {error}")
print(f"{len(paths) - failures} of {len(paths)} pass")
sys.exit(failures > 0 or not paths)
