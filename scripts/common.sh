# shellcheck shell=bash
# What the scripts share: choosing an LLVM, installing packages and building.
# Set LLVM_VERSION to choose a version, and BUILD_DIR to build elsewhere than in build/.

set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD_DIR=${BUILD_DIR:-$ROOT/build}
JOBS=$(getconf _NPROCESSORS_ONLN)
OLDEST_LLVM=19
PREFERRED_LLVM=22

die() {
  echo "${0##*/}: error: $*" >&2
  exit 2
}

heading() {
  printf '\n== %s\n' "$*"
}

# packages GROUP...: prints the packages of those groups, one a line.
packages() {
  for group; do
    awk -v group="$group" '$1 == group { for (i = 2; i <= NF; i++) print $i }' \
      "$ROOT/scripts/packages.txt"
  done | sed "s/-N/-${LLVM_VERSION:-$PREFERRED_LLVM}/"
}

installed_packages() {
  dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p'
}

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q "$@")
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "run this as root, then try again: apt-get $*"
    command=(sudo "${command[@]}")
  fi
  "${command[@]}"
}

update_package_lists() {
  [[ ${lists_updated:-} ]] || apt_get update
  lists_updated=yes
}

# Reads package names, and prints the versions of libclang among them that will do, oldest first.
usable_versions() {
  sed -n 's/^libclang-\([0-9]*\)-dev$/\1/p' | awk -v oldest="$OLDEST_LLVM" '$1 >= oldest' | sort -n
}

# Sets LLVM_VERSION: the newest installed, else the preferred one, else the newest on offer.
choose_llvm() {
  LLVM_VERSION=${LLVM_VERSION:-$(installed_packages | usable_versions | tail -n 1)}
  [[ -z $LLVM_VERSION ]] || return 0
  update_package_lists
  local offered
  offered=$(apt-cache search --names-only '^libclang-[0-9]+-dev$' | cut -d ' ' -f 1 |
    usable_versions)
  [[ $offered ]] || die "this release has no libclang $OLDEST_LLVM or later;" \
    "add LLVM's own package repository, or use Debian 12 or Ubuntu 24.04 or later"
  LLVM_VERSION=$(grep -x "$PREFERRED_LLVM" <<<"$offered" || tail -n 1 <<<"$offered")
}

# install_packages GROUP...: installs what is missing, and never removes anything.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing gets installed. You need your system's" \
      "equivalents of these packages, for LLVM $OLDEST_LLVM or later:"
    packages "$@" | xargs echo " "
    return
  fi
  choose_llvm
  local present missing=()
  present=$(installed_packages)
  for package in $(packages "$@"); do
    # The versions of libomp-N-dev conflict. Without this one, the OpenMP tests are skipped.
    grep -qx "${package/#libomp-*/libomp-[0-9]*-dev}" <<<"$present" || missing+=("$package")
  done
  if ((${#missing[@]})); then
    heading "Installing ${missing[*]}"
    update_package_lists
    apt_get install -y --no-install-recommends --no-remove "${missing[@]}"
  fi
}

# build [CMAKE-OPTION]...: configures and builds in BUILD_DIR.
build() {
  heading "Building in $BUILD_DIR"
  cmake -S "$ROOT" -B "$BUILD_DIR" --log-level=WARNING -DFENV_OUTLINE_LLVM="${LLVM_VERSION:-}" "$@"
  cmake --build "$BUILD_DIR" -j "$JOBS"
}
