/* The table that any verdict with equilibria has. */
#include "certify/commands/command.h"

enum { SHOWN_ROWS = 12, SHOWN_ENTRIES = 4 };

static struct gc_reason brief_state(const json_t *equilibrium)
{
    const json_t *state = json_object_get(equilibrium, "state");
    struct gc_reason text = {""};
    for (size_t i = 0; i < json_array_size(state) && i < SHOWN_ENTRIES; i++)
        gc_append_item(&text, ", ", "%.6g", json_real_value(json_array_get(state, i)));
    return gc_words("(%s%s)", text.text, json_array_size(state) > SHOWN_ENTRIES ? ", ..." : "");
}

static const char *text_of(const json_t *equilibrium, const char *name)
{
    return json_string_value(json_object_get(equilibrium, name));
}

void gc_print_equilibria(const json_t *proved, const json_t *unproved)
{
    size_t count = json_array_size(proved);
    for (size_t k = 0; k < count && k < SHOWN_ROWS; k++) {
        const json_t *row = json_array_get(proved, k);
        gc_print_line(k ? "" : "enclosed", "%-8s near %s", text_of(row, "stability"),
                      brief_state(row).text);
    }
    if (count > SHOWN_ROWS)
        gc_print_line("", "and %zu more, which --json lists", count - SHOWN_ROWS);
    for (size_t k = 0; k < json_array_size(unproved); k++) {
        const json_t *row = json_array_get(unproved, k);
        gc_print_line(k ? "" : "unproved", "near %s: %s", brief_state(row).text,
                      text_of(row, "reason"));
    }
}
