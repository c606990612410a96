# shellcheck shell=bash
# Sourced by the other scripts. It prints only to standard error, so a command's output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # The scripts that source this file use it.
program=$root/build/release/bin/layerscope

build_packages=(
    ccache cmake g++ ninja-build pkgconf protobuf-compiler
    fonts-dejavu-core libgl-dev libqcustomplot-dev qt6-base-dev qt6-qpa-plugins qt6-svg-dev
    libeigen3-dev libisal-dev libonnx-dev libprotobuf-dev libsimdjson-dev libzstd-dev
    libsqlite3-dev nlohmann-json3-dev
)

# shellcheck disable=SC2034
sanitizer_packages=(clang-22 libclang-rt-22-dev llvm-22)

# Installs those of the given Debian packages that are missing.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian; assuming that the equivalents of these are installed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null |
            grep -qx installed || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            echo "That needs root, and there is no sudo. Install them as root, then try again." >&2
            return 1
        }
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Builds a target of a preset: build PRESET TARGET.
build() {
    install_packages "${build_packages[@]}"
    [[ -f $root/build/$1/build.ninja ]] || cmake -S "$root" --preset "$1" >&2
    # Says nothing if there is nothing to do.
    cmake --build "$root/build/$1" --target "$2" </dev/null |
        sed --unbuffered '/Re-checking globbed directories/d; /no work to do/d' >&2
}
