"""A bit-exact simulator and golden model of the Ascend AI Core."""

# First, so that the interpreter's own OpenSSL is loaded, and not the copy that a wheel carries for libzip.
import hashlib  # noqa: F401

from ascsim import _core, testing
from ascsim._arguments import Input, Output, SameAs, Struct, Workspace
from ascsim._case import Case, load_case, run
from ascsim._diff import diff, write_reports
from ascsim._errors import CompileError, Diagnostic, Error, KernelFault, KernelWarning
from ascsim._kernel import HostFunction, Kernel
from ascsim._operator import Operator, builtin_operators, operator
from ascsim._suite import find_cases, regress
from ascsim._tensors import generate, load_tensor, save_tensor
from ascsim._timing import Prediction
from ascsim._verdict import Diff, Mismatch

__version__ = _core.version()

#: The folder with bin/, lib/ and include/, for CMAKE_PREFIX_PATH.
PREFIX = _core.prefix()

__all__ = [
    "PREFIX",
    "Case",
    "CompileError",
    "Diagnostic",
    "Diff",
    "Error",
    "HostFunction",
    "Input",
    "Kernel",
    "KernelFault",
    "KernelWarning",
    "Mismatch",
    "Operator",
    "Output",
    "Prediction",
    "SameAs",
    "Struct",
    "Workspace",
    "builtin_operators",
    "diff",
    "find_cases",
    "generate",
    "load_case",
    "load_tensor",
    "operator",
    "regress",
    "run",
    "save_tensor",
    "testing",
    "write_reports",
]
