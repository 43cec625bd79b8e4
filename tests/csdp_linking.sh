#!/usr/bin/env bash
# csdp_linking.sh BUILD: users of the installed library, through pkg-config and through CMake, get
# CSDP with our replacements: statically in a program, and from libsdp.so in a shared object.
set -euo pipefail
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "csdp_linking.sh: line $LINENO failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"
cmake --install "$build" --prefix prefix >/dev/null

cat >user.c <<'SOURCE'
#include <gammacert.h>

int main(void)
{
    const double W[] = {0, 0, -1, 4, 0, 0, 0, 1.5, 0};
    struct gammacert_options options = {.solver = "csdp"};
    struct gammacert *net = gammacert_new();
    return !gammacert_set_dense(net, 3, W, &options) ||
           gammacert_certify(net, &options) != GAMMACERT_PROVED;
}
SOURCE
cat >CMakeLists.txt <<'SOURCE'
cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES C)
find_package(gammacert REQUIRED)
link_libraries(gammacert::gammacert)
add_executable(program user.c)
add_library(shared SHARED user.c)
add_library(module MODULE user.c)
SOURCE
cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$scratch/prefix" >/dev/null
cmake --build cmake >/dev/null

PKG_CONFIG_PATH=$(dirname "$(find "$scratch/prefix" -name gammacert.pc)")
export PKG_CONFIG_PATH
pkg-config --cflags --libs gammacert | xargs cc -o program user.c
pkg-config --define-variable=csdp=-lsdp --cflags --libs gammacert |
    xargs cc -shared -fPIC -o plugin.so user.c

for program in "$build/gammacert" ./program cmake/program; do
    test "$(ldd "$program" | grep -c libsdp)" = 0
done
./program >>output
cmake/program >>output
for object in ./plugin.so cmake/libshared.so cmake/libmodule.so; do
    python3 -c 'import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).main())' "$object" >>output
done
test ! -s output
echo "CSDP links into programs and into shared objects."
