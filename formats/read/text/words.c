/* What the words of a title, a comment or a header say about the numbers below them. */
#include "formats/read/text/text.h"

#include <ctype.h>
#include <regex.h>

bool gc_is_one_of(struct gc_span cell, const char *list)
{
    int first = cell.length > 0 ? tolower((unsigned char)*cell.at) : 0;
    for (const char *at = list; first && (at = strchr(at, first)); at++) {
        if ((at == list || at[-1] == ' ') && strncasecmp(at, cell.at, cell.length) == 0 &&
            strcspn(at, " ") == cell.length)
            return true;
    }
    return false;
}

bool gc_has_word(struct gc_span text, const char *list)
{
    const unsigned char *at = (const unsigned char *)text.at;
    for (size_t k = 0, end; k < text.length && k < GC_SENTENCE; k = end + (end == k)) {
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
    char line[GC_SENTENCE];
    regex_t compiled;
    regmatch_t match;
    snprintf(line, sizeof line, "%.*s", text.length < GC_SENTENCE ? (int)text.length : GC_SENTENCE,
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
    if ((undirected || directed) &&
        gc_matches(line, "directed\\W*[:=]\\W*(false|no|0)\\b|no[nt][- ](un)?directed"))
        return (directed ? GC_SAYS_UNDIRECTED : 0) | (undirected ? GC_SAYS_DIRECTED : 0);
    if (!undirected && !directed && gc_has_word(line, "symmetric") && !gc_has_word(line, "not non"))
        return GC_SAYS_UNDIRECTED | GC_SAYS_DIRECTED;
    bool backwards = gc_has_word(line, "from source src pre") &&
                     gc_matches(line, "\\b(to|target|dst|post)[ ,;|\t]+(from|source|src|pre)\\b");
    return (undirected ? GC_SAYS_UNDIRECTED : 0) | (directed ? GC_SAYS_DIRECTED : 0) |
           (backwards ? GC_SAYS_TARGET_FIRST : 0);
}
