#!/usr/bin/env bash
# Builds a wheel that carries the shared libraries of its programs, and their notices, into FOLDER.
# Needs Debian, the build's packages, patchelf, and a python3 with pip, wheel, scikit-build-core and
# auditwheel.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
folder=${1:?Usage: certify/python/wheel.sh FOLDER}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The source packages that may share a process with CSDP, which excludes the plain GPL.
beside_csdp='^(arpack|gcc-[0-9]+|glibc|gmp|jansson|lapack|libcsv|openblas|suitesparse|zlib)$'
gpl_parts_of_suitesparse='^lib(cholmod|umfpack|spqr)'

# The Debian packages of the libraries that these programs load. dpkg may know /usr/lib as /lib.
packages_of() {
    ldd "$@" | awk '$2 == "=>" { print $3 }' | sort -u | while read -r library; do
        real=$(realpath "$library")
        dpkg-query --search "*${real#/usr}" | cut -d: -f1
    done | sort -u
}

python3 -m pip wheel --no-build-isolation --no-index --wheel-dir "$scratch/plain" "$checkout"
python3 -m wheel unpack --dest "$scratch/open" "$scratch"/plain/*.whl
package=$(echo "$scratch"/open/*/gammacert)

linked=$(packages_of "$package/bin/gammacert")
for name in $linked; do
    # shellcheck disable=SC2016
    source=$(dpkg-query --show --showformat '${source:Package}' "$name")
    if [[ ! $source =~ $beside_csdp || $name =~ $gpl_parts_of_suitesparse ]]; then
        echo "gammacert loads $name, whose licence is not known to suit CSDP's" >&2
        exit 1
    fi
done

carried=$(packages_of "$package"/bin/*; ls "$package/licences")
for name in $carried; do
    cp "/usr/share/doc/$name/copyright" "$package/licences/$name"
done
cp -RL /usr/share/common-licenses "$package/licences"
{
    echo "The libraries are Debian's builds, with only their names and search paths changed."
    echo "Each line gives the package, whose notice is in this folder, and its source package and"
    echo "version, which Debian's snapshot archive keeps."
    # shellcheck disable=SC2016,SC2086
    dpkg-query --show --showformat '${Package} ${source:Package} ${source:Version}\n' $carried
} >"$package/licences/SOURCES"

python3 -m wheel pack --dest-dir "$scratch" "$scratch"/open/*
python3 -m auditwheel repair --wheel-dir "$folder" "$scratch"/*.whl
