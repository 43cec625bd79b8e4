#!/usr/bin/env bash
# install.sh BUILD: checks, outside the checkout, the Debian package of that finished build, an
# installation from a git clone of the last commit, and the verifier built alone.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "install.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
set -o errtrace
cd "$scratch"
export OPENBLAS_NUM_THREADS=1

# has TEXT COMMAND...: the command succeeds, and its output holds the text.
has() {
    local output
    output=$("${@:2}")
    [[ $output == *"$1"* ]] || { echo "no '$1' in: $output" >&2 && false; }
}

# install_clone PREFIX OPTION...
install_clone() {
    git clone --quiet "file://$root" "a clone"
    cmake -S "a clone" -B "a clone/build" -DBUILD_TESTING=OFF "${@:2}" >/dev/null
    cmake --build "a clone/build" --parallel "$(nproc)" >/dev/null
    cmake --install "a clone/build" --prefix "$1" >/dev/null
    rm -rf "a clone"
}

completions() {
    # shellcheck disable=SC2016
    bash -c 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
             _gammacert "$1" "${!#}"; echo "${COMPREPLY[@]}"' "$@"
}

check_programs() (
    PATH=$1/bin:$PATH
    weights=$1/share/doc/gammacert/examples/ring/weights.csv
    has "proved" gammacert certify "$weights" --activation tanh --solver csdp -o ring.cert
    has "proved" gammacert verify ring.cert "$weights" --activation tanh
    has "proved" gammacert-verify ring.cert
    has "proved" gammacert decide "$weights" --activation tanh
    has "enclosed" gammacert equilibria "$weights" --activation tanh --input 0
    /usr/bin/python3 -c 'import numpy, scipy.io
numpy.savez("w.npz", W=-numpy.eye(2)); scipy.io.savemat("w.mat", {"W": -numpy.eye(2)})'
    has "2 proved" env PATH=/absent "$1/bin/gammacert" certify w.npz w.mat
    has "model lstm" env PATH=/absent "$1/bin/gammacert" import --layer standard \
        "$root/tests/cli/keras/keras3.keras.gz"
    # An ONNX graph with one initialiser, the matrix [0.5].
    printf '\10\7:\21*\17\10\1\10\1\20\1B\1WJ\4\0\0\0?' >w.onnx
    has "row 0.5" env PATH=/absent "$1/bin/gammacert" import w.onnx
    has "gammacert equilibria WEIGHTS" man --warnings --manpath "$1/share/man" gammacert
    has "--out-dir DIR" man --warnings --manpath "$1/share/man" gammacert
    has "--network FILE" man --warnings --manpath "$1/share/man" gammacert-verify
    completion=$1/share/bash-completion/completions/gammacert
    has "certify" completions "$completion" gammacert ce
    has "decide" completions "$completion" gammacert de
    has "--layer" completions "$completion" gammacert equilibria --la
    has "--activation" completions "$completion" gammacert certify --ac
    has "--network" completions "$completion-verify" gammacert-verify x --n
    test -s "$1/share/gammacert/result.schema.json"
)

check_library() (
    example=$1/share/doc/gammacert/examples/library
    cmake -S "$example" -B example -DCMAKE_PREFIX_PATH="$1" >/dev/null
    cmake --build example >/dev/null
    has '"proved"' example/certify_ring example/ring.cert

    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name gammacert.pc)")
    export PKG_CONFIG_PATH
    pkg-config --cflags --libs gammacert | xargs cc -o example/plain "$example/certify_ring.c"
    has '"proved"' example/plain example/ring.cert
    pkg-config --cflags --libs gammacert cmocka |
        xargs cc -o example/tests "$root/tests/unit/test_library.c"
    example/tests >example/log 2>&1 || { cat example/log && false; }
    pkg-config --cflags --libs gammacert | xargs cc -o example/threads "$root/tests/read_in_thread.c"
    has "read and proved" env PATH="$1/bin" OPENBLAS_NUM_THREADS=2 "$(command -v timeout)" 120 \
        example/threads w.mat w.npz
    rm -r example
)

echo "The Debian package"
cpack --config "$build/CPackConfig.cmake" -B package >package.log || { cat package.log && false; }
package=$(echo package/gammacert_*.deb)
for needed in libgmp libopenblas libzip libmatio libhdf5 libprotobuf-c; do
    has "$needed" dpkg-deb --field "$package" Depends
done
has libsdp-dev dpkg-deb --field "$package" Recommends
has "Inst gammacert" apt-get install --simulate "./$package"
dpkg-deb --extract "$package" unpacked
check_programs "$scratch/unpacked/usr"
check_library "$scratch/unpacked/usr"

echo "An installed clone"
install_clone "$scratch/a prefix" -DCMAKE_INSTALL_PREFIX="$scratch/a prefix"
check_programs "$scratch/a prefix"
check_library "$scratch/a prefix"
cp "a prefix/bin/gammacert" moved # it then finds its helper programs in libexec
has "2 proved" ./moved certify w.npz w.mat

echo "The verifier alone"
install_clone "$scratch/verifier" -DGAMMACERT_VERIFIER_ONLY=ON \
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON --no-warn-unused-cli
test "$(ls verifier/bin)" = gammacert-verify
test "$(objdump -p verifier/bin/gammacert-verify | awk '/NEEDED/ && !/libc\.|libgmp\.|ld-/')" = ""
has "proved" verifier/bin/gammacert-verify ring.cert
echo "Every installation works."
