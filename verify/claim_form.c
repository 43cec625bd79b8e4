/* The unknowns of a form lie in their cones, and make it positive definite. */
#include "claim_form.h"

#include <stdlib.h>

void gc_form_add(struct gc_form *form, const char *keyword, enum gc_form_cone cone, gc_signal L,
                 gc_signal R)
{
    form->term[form->term_count++] = (struct gc_form_term){keyword, cone, L, R};
}

/* For a symmetric P, x'Px - x+'Px+ is (x - x+)'P(x + x+). In continuous time it is -2 x'P x_dot. */
void gc_form_add_decrease(struct gc_form *form, enum gc_form_cone cone, gc_signal state,
                          gc_signal motion)
{
    bool discrete = form->system.discrete;
    gc_form_add(form, "storage", cone,
                discrete ? gc_signal_sum(form, state, -1, motion) : gc_signal_negated(form, motion),
                gc_signal_sum(form, state, 1, discrete ? motion : state));
}

bool gc_form_unknown(const struct gc_form *form, struct gc_matrix *out, size_t term,
                     const struct gc_proof *proof)
{
    const struct gc_form_term *t = &form->term[term];
    struct gc_check *check = form->check;
    const struct gc_part *part = gc_take(check, proof, t->keyword);
    size_t n = t->L->rows;
    if (check->over_limit)
        return false;
    if (!part->keyword)
        return gc_fail(&check->why, "the proof has no %s", t->keyword);
    if (t->cone != GC_FORM_DIAGONAL) {
        gc_matrix_copy(out, &part->matrix);
        return gc_has_shape(out, n, n, t->keyword, &check->why);
    }
    if (part->numbers.n != n)
        return gc_fail(&check->why, "%s has %zu entries, not %zu", t->keyword, part->numbers.n, n);
    gc_matrix_diagonal(out, n, &part->numbers);
    return true;
}

bool gc_check_cone(const struct gc_form *form, size_t term, const struct gc_matrix *Y)
{
    const struct gc_form_term *t = &form->term[term];
    if (t->cone == GC_FORM_DEFINITE)
        return gc_check_positive(form->check, Y, t->keyword);
    if (t->cone == GC_FORM_SYMMETRIC)
        return gc_check_symmetric(form->check, Y, t->keyword);
    for (size_t k = 0; t->cone == GC_FORM_DIAGONAL && k < Y->nonzeros; k++) {
        if (gc_number_sign(&Y->value[k]) < 0)
            return gc_fail(&form->check->why, "entry %zu of %s is negative",
                           (size_t)Y->index[k] + 1, t->keyword);
    }
    return true;
}

bool gc_form_multiply(const struct gc_form *form, struct gc_matrix *out, size_t term,
                      const struct gc_matrix *Y)
{
    GC_SCOPED(gc_matrix) transpose = {0}, YR = {0};
    gc_matrix_transpose(&transpose, form->term[term].L);
    return gc_matrix_product(form->check, &YR, Y, form->term[term].R) &&
           gc_matrix_product(form->check, out, &transpose, &YR);
}

/* Twice the matrix of the form: the sum of G + G' over its terms G. */
struct doubled {
    struct gc_symmetric rows; /* first, so that make_row finds the rest */
    size_t count;
    struct gc_matrix G[GC_FORM_TERMS];
    struct gc_number scratch;
};

static void doubled_clear(struct doubled *F)
{
    for (size_t t = 0; t < GC_FORM_TERMS; t++)
        gc_matrix_clear(&F->G[t]);
    gc_vector_clear(&F->rows.value);
    gc_number_clear(&F->scratch);
    free(F->rows.column);
}

static bool make_row(struct gc_check *check, struct gc_symmetric *rows, size_t i, size_t end)
{
    struct doubled *F = (struct doubled *)rows;
    struct gc_number *sum = rows->value.at;
    uint64_t words = 0;
    rows->count = end;
    for (size_t j = 0; j < end; j++) {
        rows->column[j] = (uint32_t)j;
        if (check)
            gc_number_set_zero(&sum[j]);
    }
    for (const struct gc_matrix *G = F->G; check && G < F->G + F->count; G++) {
        for (size_t k = G->start[i]; k < G->start[i + 1] && G->index[k] < end; k++)
            gc_add_product(check, &sum[G->index[k]], &gc_one, &G->value[k], &F->scratch);
        for (size_t j = 0; j < end && !check->over_limit; j++) {
            const struct gc_number *mirrored = gc_matrix_entry(G, j, i);
            if (gc_number_sign(mirrored) != 0) {
                gc_add_product(check, &sum[j], &gc_one, mirrored, &F->scratch);
                gc_afford_table(check, words += gc_number_words(&sum[j]), 8);
            }
        }
    }
    return !check || !check->over_limit;
}

bool gc_check_form(const struct gc_form *form, const struct gc_proof *proof)
{
    size_t n = form->order;
    if (form->check->over_limit)
        return false;
    GC_SCOPED(doubled) F = {{n, make_row}, form->term_count};
    F.rows.column = gc_allocate(n, sizeof *F.rows.column);
    F.rows.value = (struct gc_vector){n, gc_allocate(n, sizeof gc_zero)};
    for (size_t t = 0; t < form->term_count; t++) {
        GC_SCOPED(gc_matrix) Y = {0};
        if (!gc_form_unknown(form, &Y, t, proof) || !gc_check_cone(form, t, &Y) ||
            !gc_form_multiply(form, &F.G[t], t, &Y))
            return false;
    }
    return gc_check_positive_rows(form->check, &F.rows, "the form");
}

bool gc_validate_holds(const struct gc_certificate *cert, struct gc_reason *why)
{
    return cert->claim.outcome == GC_HOLDS ||
           gc_fail(why, "a certificate can only claim that %s holds", cert->claim.condition->name);
}
