"""Usage: loosen_highway.py LIBRARY. Lets conda-forge's Highway load beside a libgcc_s from before GCC 12.

It takes one function from there, with which it prints a float16 for debugging. ascsim never asks for that.
"""

import pathlib
import sys

import lief

if __name__ == "__main__":
    file = pathlib.Path(sys.argv[1]).resolve()
    library = lief.ELF.parse(file)
    library.get_dynamic_symbol("__extendhfdf2").binding = lief.ELF.Symbol.BINDING.WEAK
    library.remove_version_requirement("libgcc_s.so.1")
    file.unlink()  # It is a link into micromamba's cache.
    library.write(file)
