#include "certify/commands/command.h"

void gc_print_equilibria(GC_UNUSED const json_t *proved, GC_UNUSED const json_t *unproved)
{
}
