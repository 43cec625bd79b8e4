#include "solvers/first_order/ascent.h"

#include <math.h>

#define NOISE 1e-15 /* of a margin */

static double precise_level(const struct gc_ascent *ascent)
{
    return ascent->margin + fmax(ascent->precision * fabs(ascent->margin), NOISE);
}

void gc_ascent_reach(struct gc_ascent *ascent, double margin, double doubt)
{
    ascent->margin = margin;
    if (ascent->precision > 0)
        ascent->level = fmax(precise_level(ascent), margin + doubt);
}

bool gc_ascent_is_precise(const struct gc_ascent *ascent)
{
    return ascent->level <= precise_level(ascent);
}
