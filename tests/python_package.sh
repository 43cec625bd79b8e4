#!/usr/bin/env bash
# Installs the Python package from the last commit into a fresh environment, and decides a network.
# With --wheel it builds the self-contained wheel instead, and also runs that in a bare Debian root,
# which needs root. The tools for building come from conda-forge, through micromamba.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
if ! command -v micromamba >/dev/null; then
    echo "skipped: micromamba is not on PATH"
    exit 0
fi
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
cd "$scratch"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# The dictionary and the model need helper programs, and the verifier is started by its own name.
cp "$checkout/tests/cli/keras/keras3.keras.gz" .
cat >try.py <<'PYTHON'
import subprocess
import gammacert

assert gammacert.PROGRAM.startswith(gammacert.__path__[0]), gammacert.PROGRAM
assert gammacert.decide({"W": [[0, -1], [4, 0]]}, activation="tanh", output="net.cert")
assert gammacert.decide([[2]], activation="tanh").instability
assert gammacert.equilibria("keras3.keras.gz", 0, layer="standard")
subprocess.run(["gammacert-verify", "net.cert"], check=True, stdout=subprocess.DEVNULL)
for helper in "mat", "onnx":
    alone = subprocess.run([f"{gammacert.PROGRAM}-read-{helper}"], capture_output=True)
    assert b"a part of gammacert" in alone.stderr, alone
print("The package works in", gammacert.__path__[0])
PYTHON

micromamba create --quiet --yes --prefix "$scratch/tools" --channel conda-forge \
    python=3.11 pip scikit-build-core auditwheel

if [[ ${1:-} != --wheel ]]; then
    tools/bin/python -m venv --system-site-packages user
    user/bin/pip install --quiet --no-build-isolation --no-index \
        "git+file://$checkout@$(git -C "$checkout" rev-parse HEAD)"
    PATH=$scratch/user/bin python try.py
    exit
fi

"$checkout/run" packages debootstrap debian-archive-keyring patchelf python3-venv
mkdir python && ln -s "$scratch/tools/bin/python3" python
PATH=$scratch/python:$PATH "$checkout/certify/python/wheel.sh" wheels
ls -l wheels
/usr/bin/python3 -m venv user
user/bin/pip install --quiet --no-index wheels/*.whl
PATH=$scratch/user/bin python try.py

# shellcheck disable=SC2016
mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' "Label: Debian" | sed -n 1p)}
# shellcheck disable=SC1091
unshare --mount debootstrap --variant=minbase --include=python3 \
    "$(. /etc/os-release && echo "$VERSION_CODENAME")" root "$mirror" >debootstrap.log
/usr/bin/python3 -m pip install --quiet --no-index --target root/opt/package wheels/*.whl
for notice in SOURCES libsdp-dev libgmp10 libprotobuf-c1 common-licenses/LGPL-3; do
    test -s "root/opt/package/gammacert/licences/$notice"
done
cp try.py keras3.keras.gz root
# The loader finds the libraries beside a program through /proc.
env -i PATH=/opt/package/bin:/usr/bin:/usr/sbin PYTHONPATH=/opt/package \
    unshare --pid --fork --mount-proc=root/proc chroot root python3 try.py
