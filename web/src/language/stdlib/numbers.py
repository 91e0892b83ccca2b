"""Enough for isinstance, which takes a tuple of classes."""
import numpy as _np

Integral = (int, _np.integer)
Number = Real = (int, float, _np.number)
