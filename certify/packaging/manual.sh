#!/bin/sh
# manual.sh PROGRAM FOLDER: writes a man page from the --help of the program and of its commands.
set -eu
name=$(basename "$1")
version=$("$1" --version)
help=$("$1" --help)
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p'); do
    help="$help
$("$1" "$command" --help)"
done
mkdir -p "$2"
printf '%s\n' "$help" |
    awk -v name="$name" -v version="$version" -f "$(dirname "$0")/manual.awk" >"$2/$name.1"
