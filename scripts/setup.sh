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

# Installs those of the given packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    [[ -d $root/build ]] || echo "Not a Debian system; it needs the equivalents of: $*" >&2
    return
  fi
  local installed package missing=()
  installed=$(dpkg-query --show --showformat='${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || :
  for package in "$@"; do
    [[ " $installed" == *" $package=installed "* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  quietly as_root apt-get update
  quietly as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes --no-install-recommends "${missing[@]}"
}

# Installs what the build needs, and the given packages. Each GCC finds only its own libgccjit, so
# the compiler comes first, and says which that is.
install_build_packages() {
  local compiler version
  read -ra compiler <<<"${CC:-gcc}"
  command -v "${compiler[0]}" >/dev/null || install_packages gcc
  version=$("${compiler[@]}" -dumpversion)
  install_packages "${build_packages[@]}" "libgccjit-${version%%.*}-dev" "$@"
}

# configure FOLDER [CMAKE OPTIONS...]; a folder that is already set up keeps its generator.
configure() {
  CMAKE_GENERATOR=Ninja quietly cmake -S "$root" -B "$root/$1" "${@:2}"
}

# build FOLDER TARGETS...
build() {
  quietly cmake --build "$root/$1" --parallel "$(nproc)" --target "${@:2}"
}
