# Set-up that the scripts beside this file share. Source it from the project's root.

# Installs whichever of these Debian packages are missing. On another system it only names them.
require_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of: $*" >&2
    echo "Then set ASCSIM_SKIP_PACKAGES=1 and run this again." >&2
    exit 2
  fi
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -cx installed)" -gt 0 ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing Debian packages: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
[ -z "${ASCSIM_SKIP_PACKAGES:-}" ] || require_packages() { :; }

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

require_build_packages() {
  require_packages g++ clang cmake ninja-build pkg-config libboost-context-dev libclang-dev libcli11-dev libeigen3-dev \
    libfmt-dev libhwy-dev libxxhash-dev libzip-dev nlohmann-json3-dev "$@"
}

require_test_packages() {
  require_build_packages libgtest-dev libgmock-dev libbenchmark-dev libmpfr-dev python3-dev python3-venv gdb clangd chromium "$@"
}

# Usage: conda_folder FOLDER PACKAGE...
conda_folder() {
  micromamba create -q -y --override-channels -c conda-forge -p "$@" >/dev/null
}

# Puts a virtual environment with the tests' Python packages first on PATH.
enter_test_environment() {
  local venv=$PWD/build/venv
  if ! cmp -s tests/requirements.txt "$venv/requirements.txt"; then
    echo "Installing Python packages into $venv"
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --no-compile --disable-pip-version-check -r tests/requirements.txt
    cp tests/requirements.txt "$venv/"
  fi
  export PATH=$venv/bin:$PATH
}

# Makes build/torch, whose Python has PyTorch and the tests' packages. Keep it off the PATH of the build, or CMake would
# take its libraries for the system's.
require_torch() {
  local folder=$PWD/build/torch
  ! cmp -s tests/requirements.txt "$folder/requirements.txt" || return 0
  echo "Installing PyTorch into $folder"
  rm -rf "$folder"
  # conda-forge has a build for the CPU alone, of 1 GB. PyPI's comes with CUDA, and takes several times that.
  if command -v micromamba >/dev/null; then
    local version
    version=$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')
    micromamba create -q -y -p "$folder" -c conda-forge "python=$version" pip 'pytorch=2.10=cpu_generic*'
  else
    python3 -m venv "$folder"
  fi
  "$folder/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check --root-user-action=ignore \
    torch -r tests/requirements.txt
  cp tests/requirements.txt "$folder/"
}

# Configures build/. A tree that exists keeps its preset.
configure() {
  local preset=(--preset release)
  [ ! -f build/build.ninja ] || preset=(-B build)
  cmake "${preset[@]}" --log-level=WARNING "$@" >/dev/null
}

# Ninja's own default is two more than the CPUs, which only costs memory.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-$(nproc)}
