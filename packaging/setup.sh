# shellcheck shell=bash
# What play, tests/run and .ci/run share. It prints only to standard error, which leaves a command's results clean.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)

say() {
    printf 'gsplay: %s\n' "$*" >&2
}

give_up() {
    say "error: $*"
    exit 2
}

# usage: install_packages GROUP...
# On a system without apt it does nothing, and CMake names whatever is missing.
install_packages() {
    command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
    local group names name installed wanted=() missing=() as_root=()
    while read -r group names; do
        [[ -n $group && " $* " == *" $group "* ]] && read -r -a names <<<"$names" && wanted+=("${names[@]}")
    done <"$root/packaging/debian-packages.txt"
    installed=$(dpkg-query -W -f '<${Package} ${db:Status-Status}>' "${wanted[@]}" 2>/dev/null) || true
    for name in "${wanted[@]}"; do
        [[ $installed == *"<$name installed>"* ]] || missing+=("$name")
    done
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            give_up "packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying with the lists that are here"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends \
        -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2 || give_up "the packages could not be installed"
}

# One for each processor, as far as there is 1.5 GB of memory for each.
job_count() {
    local processors by_memory
    processors=$(nproc)
    by_memory=$(awk '/^MemAvailable/ { print int($2 / 1500000) }' /proc/meminfo)
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((by_memory < 1 ? 1 : by_memory < processors ? by_memory : processors))}"
}

# usage: configure FOLDER [-DNAME=VALUE...]
# It keeps a folder's generator and other settings, and does nothing where the folder has these already.
configure() {
    local folder=$1 cache=$1/CMakeCache.txt setting ready=true generator=()
    shift
    if [[ -f $cache ]] && ! [[ $(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$cache") -ef $root ]]; then
        say "the checkout has moved, so it is configured again"
        rm -rf -- "$cache" "$folder/CMakeFiles"
    fi
    [[ -f $cache && (-f $folder/build.ninja || -f $folder/Makefile) ]] || ready=false
    for setting in "$@"; do
        setting=${setting#-D}
        grep -qsx "${setting%%=*}:[A-Z]*=${setting#*=}" "$cache" || ready=false
    done
    $ready && return
    if [[ ! -f $cache ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >&2 ||
        give_up "CMake failed. packaging/debian-packages.txt lists what the build needs"
}

# usage: configure_for_windows FOLDER LIBRARIES [-DNAME=VALUE...]
configure_for_windows() {
    CMAKE_TOOLCHAIN_FILE=$root/packaging/windows/libraries/toolchain.cmake \
        configure "$1" -DGSPLAY_WINDOWS_LIBRARIES="$2" "${@:3}"
}

# usage: build FOLDER [TARGET...]
# It is silent where there is nothing to do.
build() {
    local folder=$1
    shift
    (set -o pipefail && cmake --build "$folder" --parallel "$(job_count)" --target "${@:-all}" |
        sed -u -E '/no work to do|Re-checking globbed|Built target/d' >&2) || give_up "the build failed"
}

# usage: alone_in FOLDER COMMAND...
# Two builds in one folder would spoil each other's files, so the second waits.
alone_in() {
    mkdir -p -- "$1" || give_up "cannot make $1"
    (flock 9 && "${@:2}" 9>&-) 9<"$1" || exit 2
}
