/*
 * For cli/test_enclosures.py. Each line "ACTIVATION BITS GAIN LOW HIGH SHAPE SHAPE" gets the ends
 * of the values and of the slopes on [LOW, HIGH], as fractions.
 */
#include "verify/claim_interval.h"

#include <stdlib.h>
#include <string.h>

static void print(const struct gc_number *x)
{
    mpq_t q;
    mpq_init(q);
    gc_number_get_mpq(q, x);
    gmp_printf("%Qd ", q);
    mpq_clear(q);
}

int main(void)
{
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        int activation = gc_name_index(gc_activation_names, strtok(line, " "));
        struct gc_precision p = {&(struct gc_check){0}, strtol(strtok(NULL, " "), NULL, 10)};
        GC_SCOPED(gc_vector) x = {0};
        for (const char *word; (word = strtok(NULL, " \n"));) {
            gc_vector_push(&x, &gc_zero);
            if (gc_number_parse(&x.at[x.n - 1], word, strlen(word)))
                return EXIT_FAILURE;
        }
        if (activation < 0 || x.n != 5)
            return EXIT_FAILURE;
        struct gc_neuron g = {activation, &x.at[3], &x.at[0]};
        gc_enclosure *const enclosures[] = {gc_enclose_values, gc_enclose_slopes};
        for (size_t k = 0; k < GC_COUNT(enclosures); k++) {
            GC_SCOPED(gc_interval) out = {0};
            enclosures[k](&p, &out, &g, &(struct gc_interval){x.at[1], x.at[2]});
            print(&out.low);
            print(&out.high);
        }
        puts(p.check->over_limit ? "past the limit" : "");
    }
    return EXIT_SUCCESS;
}
