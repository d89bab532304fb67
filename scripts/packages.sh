# shellcheck shell=bash
# Finds out which system packages are missing, and installs them with apt where that is possible.
# A requirement reads PROBE=PACKAGE, where PROBE is a command or a <header>.

# What the vyre command and the tests cannot be built without.
required_packages=(
  'c++=g++'
  cmake=cmake
  ninja=ninja-build
  python3=python3
  '<CLI/CLI.hpp>=libcli11-dev'
  '<fmt/format.h>=libfmt-dev'
  '<gtest/gtest.h>=libgtest-dev'
  '<nlohmann/json.hpp>=nlohmann-json3-dev'
  '<bzlib.h>=libbz2-dev'
  '<lzma.h>=liblzma-dev'
  '<zlib.h>=zlib1g-dev'
  '<zstd.h>=libzstd-dev'
)

is_present() {
  case $1 in
    '<'*) printf '#if !__has_include(%s)\n#error\n#endif\n' "$1" | c++ -x c++ -E - &>/dev/null ;;
    *) command -v "$1" &>/dev/null ;;
  esac
}

# Meets each requirement given, or lists what is missing and returns 1.
install_packages() {
  local requirement missing=() as_root=()
  for requirement in "$@"; do
    is_present "${requirement%%=*}" || missing+=("${requirement#*=}")
  done
  ((${#missing[@]} > 0)) || return 0

  ((EUID == 0)) || as_root=(sudo)
  if is_present apt-get && is_present "${as_root[0]:-apt-get}"; then
    echo "Installing with apt-get: ${missing[*]}"
    # One broken source fails the update, though the others may have all that is wanted.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null && return 0
  fi
  echo "These packages (by their Debian names) are missing, and could not be installed:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  return 1
}

install_required_packages() {
  if ! install_packages "${required_packages[@]}"; then
    echo "Fix: install them with your package manager, and run this again." >&2
    return 1
  fi
  local minimum=3.25 found
  found=$(cmake --version | sed -n 's/^cmake version //p')
  if ! printf '%s\n' "$minimum" "$found" | sort --version-sort --check=quiet; then
    echo "CMake $found is too old. Fix: install $minimum or later, as with 'pip install cmake'." >&2
    return 1
  fi
}

# What the tests use where they find it.
install_optional_packages() {
  local hyperscan=libhyperscan-dev
  [[ $(uname -m) == x86_64 ]] || hyperscan=libvectorscan-dev
  install_packages ccache=ccache '<boost/context/fiber.hpp>=libboost-context-dev' \
    "<hs/hs.h>=$hyperscan" rg=ripgrep '<pcre2.h>=libpcre2-dev' \
    '<mpi/mpi.h>=libopenmpi-dev' mpiexec=openmpi-bin ||
    echo "Going on without them, and without the tests that need them." >&2
}

# Installs packages of Python's into build/venv.
install_in_venv() {
  if [[ ! -x build/venv/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv=python3-venv || return
    python3 -m venv build/venv || return
  fi
  build/venv/bin/pip install --quiet --disable-pip-version-check "$@"
}

# Prints an interpreter that can build and test the Python package. It is the user's own where that
# will do, since it may also have PyTorch or CuPy.
python_for_tests() {
  local headers
  headers=$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')
  [[ -f $headers/Python.h ]] || install_packages "<$headers/Python.h>=python3-dev" >&2 || return
  if python3 -c 'import nanobind, networkx, numpy, pyarrow, pytest, scipy' 2>/dev/null; then
    python3 -c 'import sys; print(sys.executable)'
  else
    install_in_venv 'nanobind>=3.1,<4' networkx numpy pandas polars pyarrow pytest scipy >&2 &&
      echo "$PWD/build/venv/bin/python"
  fi
}
