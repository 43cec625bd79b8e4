/* The signals of a Lur'e system, as exact linear functions of the variables of a form. */
#include "claim_form.h"

#include <stdlib.h>

enum { ENTRY_WORDS = 10 }; /* that a stored number may take beside its digits */

struct gc_owned_signal {
    struct gc_matrix matrix;
    struct gc_owned_signal *next;
};

void gc_form_init(struct gc_form *form, struct gc_check *check, const struct gc_network *net,
                  size_t steps)
{
    *form = (struct gc_form){check, .states = gc_state_length(net), .neurons = net->W.rows};
    form->order = form->states + steps * form->neurons;
    if (gc_afford(check, form->order, form->order) &&
        gc_afford_table(check, form->order * form->order, sizeof(uint64_t)))
        gc_lure_of(&form->system, net);
}

void gc_form_clear(struct gc_form *form)
{
    gc_lure_clear(&form->system);
    for (struct gc_owned_signal *next; form->signals; form->signals = next) {
        next = form->signals->next;
        gc_matrix_clear(&form->signals->matrix);
        free(form->signals);
    }
}

void gc_form_widen_slopes(struct gc_form *form)
{
    gc_vector_clear(&form->system.low);
    gc_vector_push(&form->system.low, &gc_zero);
}

static struct gc_matrix *new_signal(struct gc_form *form)
{
    struct gc_owned_signal *signal = gc_allocate(1, sizeof *signal);
    signal->next = form->signals;
    form->signals = signal;
    gc_matrix_init(&signal->matrix, form->order);
    return &signal->matrix;
}

static void push(struct gc_form *form, struct gc_matrix *out, size_t j, const struct gc_number *x)
{
    uint64_t words = gc_number_words(x) + (gc_number_sign(x) ? ENTRY_WORDS : 0);
    if (gc_afford(form->check, 1, words) && gc_afford_table(form->check, form->words += words, 8))
        gc_matrix_push(out, j, x);
}

static gc_signal variables(struct gc_form *form, size_t first, size_t count)
{
    struct gc_matrix *out = new_signal(form);
    for (size_t i = 0; i < count && !form->check->over_limit; i++) {
        push(form, out, first + i, &gc_one);
        gc_matrix_end_row(out);
    }
    return out;
}

gc_signal gc_signal_state(struct gc_form *form)
{
    return variables(form, 0, form->states);
}

gc_signal gc_signal_input(struct gc_form *form, size_t step)
{
    return variables(form, form->states + step * form->neurons, form->neurons);
}

gc_signal gc_signal_mix(struct gc_form *form, const struct gc_vector *a, gc_signal u, int sign,
                        const struct gc_vector *b, gc_signal v)
{
    struct gc_check *check = form->check;
    struct gc_matrix *out = new_signal(form);
    GC_SCOPED(gc_number) sum = {0}, scratch = {0};
    for (size_t i = 0; i < u->rows && !check->over_limit; i++) {
        for (struct gc_row_pair pair = gc_row_pair(u, v, i); gc_row_pair_next(&pair);) {
            bool only_u = !gc_number_sign(pair.b) || !gc_number_sign(gc_vector_entry(b, i));
            if (only_u && a->n == 0) {
                push(form, out, pair.j, pair.a);
            } else if (sign > 0 && b->n == 0 && !gc_number_sign(pair.a)) {
                push(form, out, pair.j, pair.b);
            } else {
                gc_number_set_zero(&sum);
                gc_add_product(check, &sum, gc_vector_entry(b, i), pair.b, &scratch);
                if (sign < 0)
                    gc_number_negate(&sum);
                gc_accumulate(check, &sum, gc_vector_entry(a, i), pair.a, &scratch);
                push(form, out, pair.j, &sum);
            }
        }
        gc_matrix_end_row(out);
    }
    return out;
}

gc_signal gc_signal_sum(struct gc_form *form, gc_signal u, int sign, gc_signal v)
{
    return gc_signal_mix(form, &gc_ones, u, sign, &gc_ones, v);
}

gc_signal gc_signal_stack(struct gc_form *form, gc_signal u, gc_signal v)
{
    if (!u)
        return v;
    struct gc_matrix *out = new_signal(form);
    for (size_t i = 0; i < u->rows + v->rows && !form->check->over_limit; i++) {
        gc_signal from = i < u->rows ? u : v;
        size_t row = i < u->rows ? i : i - u->rows;
        for (size_t k = from->start[row]; k < from->start[row + 1]; k++)
            push(form, out, from->index[k], &from->value[k]);
        gc_matrix_end_row(out);
    }
    return out;
}

gc_signal gc_signal_negated(struct gc_form *form, gc_signal u)
{
    struct gc_number zero = gc_zero;
    return gc_signal_mix(form, &(struct gc_vector){1, &zero}, u, -1, &gc_ones, u);
}

/* Mx + Nf. */
static gc_signal apply(struct gc_form *form, const struct gc_matrix *M, gc_signal x,
                       const struct gc_matrix *N, gc_signal f)
{
    GC_SCOPED(gc_matrix) Mx = {0}, Nf = {0};
    if (form->check->over_limit || !gc_matrix_product(form->check, &Mx, M, x) ||
        !gc_matrix_product(form->check, &Nf, N, f))
        return new_signal(form);
    return gc_signal_sum(form, &Mx, 1, &Nf);
}

gc_signal gc_signal_motion(struct gc_form *form, gc_signal x, gc_signal f)
{
    return apply(form, &form->system.A, x, &form->system.B, f);
}

gc_signal gc_signal_argument(struct gc_form *form, gc_signal x, gc_signal f)
{
    return apply(form, &form->system.C, x, &form->system.D, f);
}

gc_signal gc_signal_past_low(struct gc_form *form, gc_signal f, gc_signal y)
{
    return gc_signal_mix(form, &gc_ones, f, -1, &form->system.low, y);
}

gc_signal gc_signal_past_high(struct gc_form *form, gc_signal f, gc_signal y)
{
    return gc_signal_mix(form, &gc_ones, f, -1, &form->system.high, y);
}
