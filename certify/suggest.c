/* Names as people type them. */
#include "certify/handle.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST = 40 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, regardless of case. */
static size_t edits(const char *a, const char *b)
{
    size_t rows = least(strlen(a), LONGEST), columns = least(strlen(b), LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0)
                continue;
            bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

int gc_choose(const char *const *names, const char *name, const char *what, struct gc_reason *why)
{
    const char *nearest = NULL;
    size_t best = 2 + strlen(name) / 4;
    for (int k = 0; names[k]; k++) {
        if (strcasecmp(names[k], name) == 0)
            return k;
        size_t distance =
            strlen(name) >= 4 && strcasestr(names[k], name) ? 1 : edits(names[k], name);
        if (distance < best) {
            best = distance;
            nearest = names[k];
        }
    }
    gc_fail(why, "there is no %s '%.60s'; ", what, name);
    if (nearest)
        gc_fail(why, "%sdid you mean '%s'?", why->text, nearest);
    for (int k = 0; !nearest && names[k]; k++)
        gc_fail(why, "%s%s%s", why->text, k ? ", " : "the choices are ", names[k]);
    return -1;
}
