# shellcheck shell=bash
# What ./run and ./test share: installing Debian packages, and building. They set $root.
: "${root:?}"

build_packages=(
  gcc libc6-dev binutils cmake ninja-build
  libgc-dev libgmp-dev libjansson-dev libunistring-dev uthash-dev
)

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  if ! output=$("$@" 2>&1 </dev/null); then
    printf '%s\n' "$output" >&2
    return 1
  fi
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the given packages that are missing. Elsewhere than on Debian, CMake or the
# shell names what is.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=()
  installed=$(dpkg-query --show --showformat='${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || :
  for package in "$@"; do
    [[ " $installed" == *" $package=installed "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  [[ -n ${has_updated-} ]] || quietly as_root apt-get update || return
  has_updated=yes
  quietly as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

wants_gcc_tier() {
  ! grep -qsix 'TRIFLE_GCC:[A-Z]*=\(off\|no\|false\|0\)' "$root/build/CMakeCache.txt"
}

# Installs what the build needs, and the given packages. Each GCC finds only its own libgccjit, so
# the compiler comes first, and says which that is.
install_build_packages() {
  local compiler version
  install_packages "${build_packages[@]}" "$@"
  wants_gcc_tier || return 0
  read -ra compiler <<<"${CC:-gcc}"
  version=$("${compiler[@]}" -dumpversion)
  install_packages "libgccjit-${version%%.*}-dev" && return
  echo "To go without the top tier, first run: cmake -S ${root@Q} -B ${root@Q}/build -DTRIFLE_GCC=OFF" >&2
  return 1
}

# configure FOLDER [CMAKE OPTIONS...]; a folder that is already set up keeps its generator.
# Only warnings and errors are shown.
configure() {
  if command -v ninja >/dev/null; then local -x CMAKE_GENERATOR=Ninja; fi
  cmake -S "$root" -B "$root/$1" "${@:2}" >/dev/null </dev/null
}

# build FOLDER TARGETS...
build() {
  quietly cmake --build "$root/$1" --parallel "$(nproc)" --target "${@:2}"
}
