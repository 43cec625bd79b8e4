#!/usr/bin/env bash
# Runs the README's two commands on the last commit, in fresh roots of Debian 12 and 13. Needs root.
# FOLDER keeps the downloads for the next run, and each release's log and root for inspection.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)

if (($# == 0)); then
    echo "Usage: [MIRROR=URL] tests/fresh_debian.sh FOLDER [RELEASE...]" >&2
    exit 2
fi
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
(($# > 0)) || set -- bookworm trixie

"$checkout/run" packages debootstrap debian-archive-keyring git
# shellcheck disable=SC2016
mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' "Label: Debian" | sed -n 1p)}
: "${mirror:?apt knows no Debian mirror: run apt-get update, or set MIRROR}"

# The mounts and processes are in namespaces of their own, so they end with the command.
# shellcheck disable=SC2016
inside() {
    unshare --mount --pid --fork --kill-child sh -ec '
        mount --bind "$0.downloads" "$0/var/cache/apt/archives"
        mount -t proc proc "$0/proc"
        mount -t devpts -o newinstance devpts "$0/dev/pts"
        exec env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root \
            ${OPENBLAS_CORETYPE:+"OPENBLAS_CORETYPE=$OPENBLAS_CORETYPE"} \
            chroot "$0" env --chdir=/gammacert "$@"' "$root" "$@" </dev/null
}

try_release() (
    root=$folder/$1.root
    rm -rf --one-file-system "$root"
    mkdir -p "$root.downloads"
    unshare --mount debootstrap --variant=minbase --cache-dir="$root.downloads" \
        "$1" "$root" "$mirror"
    apt-config dump | sed -nE '/^Acquire::(Check-|https?::Proxy)/p' >"$root/etc/apt/apt.conf"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/scratch"
    mkdir "$root/gammacert"
    git -C "$checkout" archive HEAD | tar -x -C "$root/gammacert"

    inside ./run demo
    inside build/gammacert decide examples/ring/weights.csv --activation tanh
    inside build/gammacert simulate examples/ring/weights.csv --activation tanh
    inside ./run tests
    # Neither the compiler nor CMake may warn.
    ! grep -E '(\.[ch]:[0-9:]+ warning:|^CMake .*Warning)' "$folder/$1.log" >/dev/null
)

declare -A job
for release; do
    try_release "$release" >"$folder/$release.log" 2>&1 &
    job[$release]=$!
done
status=0
for release; do
    if wait "${job[$release]}"; then
        echo "$release passed"
    else
        echo "$release failed: see $folder/$release.log"
        status=1
    fi
done
exit $status
