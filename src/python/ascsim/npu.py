"""Importing this gives PyTorch the device `npu`, and supplies the package torch_npu.

`python -m ascsim.npu COMMAND` runs a command, such as an extension's own build, where it finds both.
"""

import argparse
import importlib
import os
import shlex
import sys

from ascsim import _core, _npu_toolkit
from ascsim._errors import Error
from ascsim._npu_calls import use_operators
from ascsim._npu_launches import Launch, record
from ascsim._npu_operators import register

__all__ = ["Launch", "record", "register", "use_operators", "use_soc"]


def use_soc(name: str) -> None:
    """The chip of torch.npu and of aclnn calls. Otherwise it is the one that the extension's kernels were built for."""
    _core.choose_soc(name)


def _start() -> None:
    os.environ.update(_npu_toolkit.environment())
    sys.path.insert(0, str(_npu_toolkit.toolkit() / "python"))
    importlib.import_module("torch_npu")


def _main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m ascsim.npu",
        description="Runs a command with ascsim in place of the vendor's toolkit and of torch_npu.",
    )
    parser.add_argument(
        "--op",
        action="append",
        default=[],
        metavar="DIR",
        help="supply the aclnn calls of the operators in or below it",
    )
    parser.add_argument("--soc", default="", metavar="NAME", help="the chip of torch.npu and of aclnn calls")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="with none, the variables are printed for a shell")
    options = parser.parse_args()
    try:
        variables = _npu_toolkit.environment()
        if options.soc:
            use_soc(options.soc)
            variables["ASCSIM_NPU_SOC"] = options.soc
        if options.op:
            use_operators(*options.op)
            folders = [name if name in _core.builtin_operators() else os.path.abspath(name) for name in options.op]
            variables["ASCEND_CUSTOM_OPP_PATH"] = os.environ["ASCEND_CUSTOM_OPP_PATH"]
            variables["ASCSIM_NPU_OPERATORS"] = os.pathsep.join(folders)
        if not options.command:
            print("\n".join(f"export {name}={shlex.quote(value)}" for name, value in variables.items()))
            return
        os.execvpe(options.command[0], options.command, os.environ | variables)
    except Error as error:
        parser.exit(2, f"ascsim: error: {error}\n")
    except OSError as error:
        parser.exit(2, f"ascsim: error: cannot run {options.command[0]}: {error.strerror}\n")


if __name__ == "__main__":
    _main()
else:
    _start()
