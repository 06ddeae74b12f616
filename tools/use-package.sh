# What a new user does with an installed ascsim. tools/check-packages runs these in a folder that has copies of
# golden_data and of two kernels.

# With no compiler on PATH. The stored cases hold the bits that the tests' build gives.
use_built_ins() {
  local ascsim=$1 operator
  for operator in "dynamic_quant --input x=float16:8x2048" "cast --input x=float32:999:special --output y=bfloat16"; do
    # shellcheck disable=SC2086
    PATH=/nowhere "$ascsim" golden $operator -o builtin
    cp -r builtin/outputs npu
    PATH=/nowhere "$ascsim" diff builtin npu | grep '^PASS'
    rm -r npu
  done
  PATH=/nowhere "$ascsim" regress golden_data | tail -1
  PATH=/nowhere "$ascsim" explain builtin 'y[0]' --encoding GBK | grep '^y\[0\] comes from'
}

# Fails unless the command exits with this status.
expect_status() {
  local status=0
  "${@:2}" >output 2>&1 || status=$?
  [ "$status" = "$1" ] || { cat output && echo "${*:2} exited with $status, not $1" && false; }
}

# A kernel against values that are worked out by hand, a program, and an operator before and after a fault is planted.
use_compilers() {
  local ascsim=$1
  "$ascsim" doctor
  cat >axpy.json <<'END'
{"kernel": "axpy.cpp", "blocks": 2, "arguments": [
  {"input": "x", "dtype": "float32", "shape": 32, "generate": "iota"},
  {"input": "y", "dtype": "float32", "shape": 32, "generate": "constant:0.25"},
  {"output": "z", "dtype": "float32", "shape": 32}, 2, {"tiling": {"count": 16}}]}
END
  "$ascsim" run axpy.json -o axpy
  python3 -c "import struct; open('z.bin', 'wb').write(struct.pack('<32f', *(2 * i + 0.25 for i in range(32))))"
  "$ascsim" diff axpy z.bin

  "$ascsim" cc cpu_mode.cpp -o program
  ./program

  "$ascsim" new my_add
  cp -r my_add 错误
  sed -i 's/VECOUT/VECIN/' 错误/op_kernel/my_add.cpp
  "$ascsim" golden my_add --input x=float16:1000 --input y=float16:1000 -o added
  expect_status 3 "$ascsim" golden 错误 --input x=float16:1000 --input y=float16:1000 -o raced
  grep '错误/op_kernel/my_add.cpp:[0-9]*: error: .*\[pipe-race\]' output
}

# With no compiler. NumPy comes first, and loads the host's C++ runtime. ssl comes last, and needs its own OpenSSL.
use_module() {
  PATH=/nowhere "$1" - <<'END'
import sys

import numpy as np

import ascsim
from ascsim.testing import assert_matches

x = np.linspace(-3, 3, 999, dtype=np.float32)
assert_matches(ascsim.operator("cast")(x, y="float16"), x.astype(np.float16))
case = ascsim.load_case("golden_data/dynamic_quant/shape-53x17")
np.savez_compressed("outputs.npz", **case.outputs)
assert ascsim.diff(case, "outputs.npz").passed
try:
    ascsim.operator("cast")(x, y="no type")
except ascsim.Error:
    pass
else:
    sys.exit("an exception did not reach Python")

import ssl

print(f"Python {sys.version.split()[0]} ran {ascsim._core.__file__.rpartition('/')[2]}, beside {ssl.OPENSSL_VERSION}")
END
}

# After use_built_ins and use_compilers.
use_module_with_compilers() {
  "$1" - <<'END'
import ascsim
from ascsim.testing import assert_matches

x, y = ascsim.load_case("axpy").inputs.values()
case = ascsim.Kernel("axpy.cpp").run(x, y, ascsim.Output(x.dtype, 32), 2, {"count": 16}, blocks=2)
assert_matches(case, 2 * x + y)
assert case.hash == ascsim.load_case("axpy").hash
END
  "$1" -m pytest -q axpy builtin | grep '2 passed'
  "$1" -m pytest -q my_add | grep ' passed in'
}
