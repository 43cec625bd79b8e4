#!/usr/bin/env bash
# Checks the proofs, prints and checks their assumptions, and builds gammacert-verify-formal.
# Usage: build.sh FOLDER [JOBS]
set -euo pipefail
source_folder=$(dirname "$(readlink -f "$0")")
mkdir -p "$1/formal"
program=$(readlink -f "$1")/gammacert-verify-formal
cd "$1/formal"
rm -f "$program"

# The axioms on which the standard library builds its real numbers.
allowed=(sig_forall_dec sig_not_dec classic functional_extensionality_dep)

mapfile -t sources < <(cd "$source_folder" && find . -name '*.v' -printf '%P\n' | sort)
if grep -rnwE 'Admitted|admit|Axioms?|Parameters?|Conjectures?' --include '*.v' "$source_folder"; then
    echo "Nothing may be assumed without a proof." >&2
    exit 1
fi
# A directive replaces proved code with any OCaml, and Print Assumptions does not list it.
if (cd "$source_folder" && grep -rnwE 'Extr[[:alnum:]]*|Load|Declare' --include '*.v' .) |
    grep -v '^\./Extract\.v:'; then
    echo "Only Extract.v may direct the extraction, or load other code." >&2
    exit 1
fi
for file in "${sources[@]}" main.ml; do
    install -D --compare --mode 644 "$source_folder/$file" "$file"
done
coq_makefile -R . Gammacert -arg -w -arg -ambiguous-paths "${sources[@]}" -o Makefile
make --no-print-directory --jobs "${2-1}"

cat assumptions.out
# An assumption starts in the first column; the lines of its type are indented.
if sed -n '/^Axioms:$/d; s/^\([^ ]\+\).*/\1/p' assumptions.out |
    grep -vxFf <(printf '%s\n' "${allowed[@]}"); then
    echo "The theorem must not rest on the assumptions just listed." >&2
    exit 1
fi

ocamlfind ocamlopt -package zarith,unix -linkpkg -inline 200 checker.mli checker.ml main.ml -o "$program"
echo "Built $program"
