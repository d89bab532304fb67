"""Regex scanning, graph search, Datalog, e-graphs and rule induction, on a GPU or on the CPU.

Inputs and results pass through DLPack and Arrow's PyCapsule interface, so no array library is
required, and what is on the device stays there.
"""

from vyre._array import Array
from vyre._datalog import datalog
from vyre._device import Device
from vyre._egraph import Dag, EGraph, Goal, Saturation, Step, Term
from vyre._error import Error
from vyre._facts import Facts
from vyre._graph import Graph
from vyre._native import has_cuda
from vyre._native import version as __version__
from vyre._scanner import Scanner, Stream
from vyre._table import Table

__all__ = [
    "Array",
    "Dag",
    "Device",
    "EGraph",
    "Error",
    "Facts",
    "Goal",
    "Graph",
    "Saturation",
    "Scanner",
    "Step",
    "Stream",
    "Table",
    "Term",
    "__version__",
    "datalog",
    "has_cuda",
]
