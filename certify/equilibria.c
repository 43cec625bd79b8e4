/* The equilibria of one input, in the library and as JSON. */
#include "certify/handle.h"

json_t *gc_equilibria_json(GC_UNUSED const struct gc_certificate *certificate)
{
    return NULL;
}
