/* What the words of a title, a comment or a header say about the numbers below them. */
#include "formats/read/text/text.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

enum { SENTENCE = 300 }; /* bytes of a line that are searched for words */

bool gc_is_one_of(struct gc_span cell, const char *list)
{
    for (const char *at = list, *end; *at; at = end + (*end == ' ')) {
        end = strchrnul(at, ' ');
        if ((size_t)(end - at) == cell.length && strncasecmp(at, cell.at, cell.length) == 0)
            return true;
    }
    return false;
}

bool gc_has_word(struct gc_span text, const char *list)
{
    const unsigned char *at = (const unsigned char *)text.at;
    for (size_t k = 0, end; k < text.length && k < SENTENCE; k = end + (end == k)) {
        for (end = k; end < text.length && isalpha(at[end]); end++) {
            if (end > k && isupper(at[end]) && islower(at[end - 1]))
                break;
        }
        if (end > k && gc_is_one_of((struct gc_span){text.at + k, end - k}, list))
            return true;
    }
    return false;
}

size_t gc_matches(struct gc_span text, const char *pattern)
{
    char line[SENTENCE];
    regex_t compiled;
    regmatch_t match;
    snprintf(line, sizeof line, "%.*s", text.length < SENTENCE ? (int)text.length : SENTENCE,
             text.at);
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE) != 0)
        gc_exhausted();
    bool found = regexec(&compiled, line, 1, &match, 0) == 0;
    regfree(&compiled);
    return found ? (size_t)match.rm_eo : 0;
}

bool gc_is_prose(struct gc_span line)
{
    return gc_has_word(
        line, "the of for with weights matrix network graph edge edges list table "
              "connectivity connectome connections adjacency run exported data report results");
}

bool gc_is_wordless(struct gc_span line)
{
    size_t letters = 0, start = strspn(line.at, " \t\",;|+-.");
    for (size_t k = 0; k < line.length && letters < 2; k++) {
        unsigned char c = (unsigned char)line.at[k];
        letters += (isalpha(c) && tolower(c) != 'e') || (c >= 0xc0 && c != 0xe2);
    }
    return letters < 2 && start < line.length && gc_is_digit(line.at[start]);
}

unsigned gc_declaration(struct gc_span line, size_t number)
{
    if (number <= 3 && *line.at == '%' && gc_matches(line, "^% *(a?sym|bip)(\\s+[a-z]+)?\\W*$"))
        return GC_SAYS_EDGES | (gc_has_word(line, "sym") ? GC_SAYS_UNDIRECTED : 0) |
               (gc_has_word(line, "bip") ? GC_SAYS_BIPARTITE : 0); /* KONECT */
    bool undirected = gc_has_word(line, "undirected"), directed = gc_has_word(line, "directed");
    if (!undirected && !directed)
        return gc_has_word(line, "symmetric") && !gc_has_word(line, "not non")
                   ? GC_SAYS_UNDIRECTED | GC_SAYS_DIRECTED
                   : 0;
    bool denied = gc_matches(line, "directed\\W*[:=]\\W*(false|no|0)\\b|no[nt][- ](un)?directed");
    return ((denied ? directed : undirected) ? GC_SAYS_UNDIRECTED : 0) |
           ((denied ? undirected : directed) ? GC_SAYS_DIRECTED : 0);
}

#define TIMES "(x|\\*|\u00d7|\u00b7|\u22c5|\\\\?times|\\\\cdot)"
#define NUMBER "[-+]?[0-9.][-+0-9.e/]*"

bool gc_check_no_factor(const char *text, const char *end, struct gc_reason *why)
{
    static const char factor[] =
        "(^|[ \t=(,;])" NUMBER "\\)? *" TIMES "\\W*$"             /* W = 10 x */
        "|^[^=]*= *(-|[^=]* (" TIMES "|[-+]))\\W*$"               /* W = -, W = I + */
        "|^ *W *= *" NUMBER "\\W*$"                               /* W = 1/3 */
        "|(^|[([]|[a-z)] ) *" TIMES " *(10+|0?\\.[0-9]+)[^0-9]*$" /* weights (x1000) */
        "|[a-z] (\\*|\u00d7|times|x ) *[0-9]|[a-z] */ *10+\\W*$"  /* W * 2, W / 100 */
        "|(^\\W*|\\(|" TIMES " *)1(\\.0*)?e[-+]?[0-9]"            /* (1e-3) */
        "|10 *(\\^|\\*\\*|\u207b|\u00b2|\u00b3)"                  /* 10^-3 */
        "|((scaled|multipl[a-z]*|divided?) by|units of) *[0-9.]"  /* scaled by 10 */
        "|\\b(scal(e|ing)|factor|multiplier) *[:=] *" NUMBER      /* scale: 0.1 */
        "|^\\W*(scal(e|ing) ?|factor)+[ ,;\t]+" NUMBER "\\W*$";   /* factor,10 */
    struct gc_rows rows = {.at = text};
    for (struct gc_span line; gc_next_line(&rows, &line) && line.at + line.length < end;) {
        if (line.length < SENTENCE && strcspn(line.at, "=0123456789\n") < line.length &&
            gc_matches(line, factor))
            return gc_fail(why,
                           "line %zu: '%.*s' may be a scale factor of the numbers below it. Save "
                           "the weights themselves; or, if these are they, begin the line with #",
                           rows.line, GC_SHOWN(line));
    }
    return true;
}
