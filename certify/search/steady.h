/* Whether the tests with a full matrix are worth their cost. */
#ifndef GC_STEADY_H
#define GC_STEADY_H

#include "certify/search/search.h"

/*
 * True if floating point shows that `circle`, `popov` and `zames-falb` all fail, with the network's
 * slope bounds. Networks for which those tests are cheap, or out of reach, are not looked at.
 */
bool gc_fails_on_steady_motions(const struct gc_search *search, const struct gc_network *network);

#endif
