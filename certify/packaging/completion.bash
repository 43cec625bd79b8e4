# shellcheck shell=bash
# Completion for gammacert and gammacert-verify, from their own --help. The rest is file names.
_gammacert() {
    local program=${1/#\~/$HOME} word=$2 command=() words
    if [[ $program != *-verify ]] && ((COMP_CWORD > 1)); then
        command=("${COMP_WORDS[1]}")
    fi
    if [[ $word == -* ]]; then
        words="--help $("$program" "${command[@]}" --help 2>/dev/null |
            sed -n 's/^  \(--[a-z-]*\).*/\1/p')"
        ((${#command[@]} > 0)) || words+=" --version"
    elif ((COMP_CWORD == 1)); then
        words=$("$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\).*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
}
complete -o default -F _gammacert gammacert gammacert-verify
