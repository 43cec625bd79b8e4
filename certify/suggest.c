/* Names as people type them. */
#include "certify/handle.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* From this length on, no two words of the field differ in one letter, as selu and relu do. */
enum { LONG_NAME = 8 };

/* In lower case, without hyphens and underscores. */
static struct gc_reason letters_of(const char *name)
{
    struct gc_reason letters = {""};
    for (size_t k = 0; *name && k + 1 < sizeof letters.text; name++) {
        if (*name != '-' && *name != '_')
            letters.text[k++] = (char)tolower((unsigned char)*name);
    }
    return letters;
}

/* A letter left out or swapped with the next; in a long name, also a wrong or extra one. */
static bool is_slip(const char *typed, const char *name)
{
    size_t same = 0;
    while (typed[same] && typed[same] == name[same])
        same++;
    const char *a = typed + same, *b = name + same;
    if (!*a && !*b)
        return true;
    if (same == 0 || strlen(typed) < 3 || isdigit((unsigned char)*a))
        return false;
    bool omitted = *b && strcmp(a, b + 1) == 0;
    bool extra = *a && strcmp(a + 1, b) == 0;
    bool wrong = *a && *b && strcmp(a + 1, b + 1) == 0;
    bool swapped = *a && *b && a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0;
    return omitted || swapped || ((extra || wrong) && strlen(name) >= LONG_NAME);
}

static int find(const char *const *names, const char *name)
{
    for (int k = 0; names[k]; k++) {
        if (strcasecmp(names[k], name) == 0)
            return k;
    }
    return -1;
}

int gc_choose_among(const char *const *names, const char *name, const char *what,
                    const char *otherwise, struct gc_reason *why)
{
    int place = find(names, name);
    if (place >= 0)
        return place;
    const char *meant = NULL;
    size_t slips = 0;
    for (int k = 0; names[k]; k++) {
        if (is_slip(letters_of(name).text, letters_of(names[k]).text)) {
            meant = names[k];
            slips++;
        }
    }
    if (slips == 1)
        gc_fail(why, "there is no %s '%.60s'; did you mean '%s'?", what, name, meant);
    else
        gc_fail(why, "there is no %s '%.60s'; %s", what, name, otherwise);
    return -1;
}

int gc_choose(const char *const *names, const char *name, const char *what, struct gc_reason *why)
{
    int place = name ? find(names, name) : 0;
    if (place >= 0)
        return place;
    struct gc_reason choices = {"the choices are"};
    for (int k = 0; names[k]; k++)
        gc_append(&choices, "%s %s", k ? "," : "", names[k]);
    return gc_choose_among(names, name, what, choices.text, why);
}
