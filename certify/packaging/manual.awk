# Turns help texts into one man page. Each text after the first is a command's, and gets a section.
function escaped(text) {
    gsub(/-/, "\\\\&", text)
    return "\\&" text
}

function heading(macro, title) {
    print macro " " title
    part = title
}

BEGIN {
    print ".\\\" -*- coding: utf-8 -*-"
    print ".TH " toupper(name) " 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
}

NR == 1 {
    usage = substr($0, 8)
    getline
    summary = $0
    sub(/\.$/, "", summary)
    print ".SH NAME\n" name " \\- " tolower(substr(summary, 1, 1)) substr(summary, 2)
    print ".SH SYNOPSIS\n.B " escaped(usage)
    heading(".SH", "DESCRIPTION")
}

/^Usage: / {
    heading(".SH", toupper($3))
    print ".B " escaped(substr($0, 8)) "\n.PP"
    is_command = 1
    repeated = 0
    next
}

# The exit codes end every text, and stand once.
/^Exit/ && is_command { repeated = 1 }
repeated { next }
/^Exit/ { heading(".SH", "EXIT STATUS") }

# So does an option that several commands share; later ones only name it.
/^  [^ ]/ { known = /^  --/ && seen[$0]++ }
/^   / && known { next }
/^  --/ && known { shared = shared (shared == "" ? "" : ", ") $1; next }
/^$/ && shared != "" { print ".PP\nAs above:\n" escaped(shared) "."; shared = "" }

/^$/ { print ".PP"; next }
/^[A-Z][a-z]*:$/ { heading(is_command ? ".SS" : ".SH", toupper(substr($0, 1, length($0) - 1))); next }
/^  [^ ]/ && part == "EXAMPLES" { print ".br\n" escaped(substr($0, 3)); next }

# A command, or an option with its placeholder; then what it does.
/^  [^ ]/ {
    line = substr($0, 3)
    match(line, /^[^ ]+( [A-Z][^ ]*| --[^ ]*)?/)
    text = substr(line, RLENGTH + 1)
    sub(/^ +/, "", text)
    print ".TP\n.B " escaped(substr(line, 1, RLENGTH)) "\n" escaped(text)
    next
}

{
    if (/^Example/)
        print ".PP"
    sub(/^ +/, "")
    print escaped($0)
}

END { print ".SH SEE ALSO\n.BR " (name == "gammacert" ? "gammacert\\-verify" : "gammacert") " (1)" }
