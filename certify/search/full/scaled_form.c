#include "certify/search/full/scaled_form.h"

#include "formats/real.h"
#include "solvers/linalg/dense.h"

#include <cblas.h>
#include <limits.h>
#include <math.h>

enum { SPARE_DIGITS = 2, MOST_DIGITS = 17 };

/* The exponent of the largest entry of row i in these units; LONG_MIN if the row is 0. */
static long row_exponent(gc_signal S, size_t i, const long *column)
{
    long largest = LONG_MIN;
    for (size_t k = S->start[i]; k < S->start[i + 1]; k++) {
        long exponent = gc_number_log2(&S->value[k]) + column[S->index[k]];
        largest = exponent > largest ? exponent : largest;
    }
    return largest;
}

static double *image_of(struct gc_pool *pool, gc_signal S, const long *row, const long *column)
{
    double *out = gc_pool_array(pool, S->rows * S->columns, sizeof *out);
    for (size_t i = 0; i < S->rows; i++) {
        for (size_t k = S->start[i]; k < S->start[i + 1]; k++) {
            size_t j = S->index[k];
            out[i + j * S->rows] = gc_number_to_double(&S->value[k], row[i] + column[j]);
        }
    }
    return out;
}

/* The two rows of a term get a product of about 1. */
struct gc_scaled_form gc_scale_form(const struct gc_form *form, const double *units)
{
    struct gc_scaled_form out = {form};
    size_t n = form->states;
    long *column = gc_pool_array(&out.pool, form->order, sizeof *column);
    for (size_t j = 0; j < form->order; j++)
        column[j] = lround(units[j < n ? j : n + (j - n) % form->neurons]);
    for (size_t t = 0; t < form->term_count; t++) {
        gc_signal L = form->term[t].L, R = form->term[t].R;
        long *power = gc_pool_array(&out.pool, L->rows, sizeof *power);
        for (size_t i = 0; i < L->rows; i++) {
            long left = row_exponent(L, i, column), right = row_exponent(R, i, column);
            left = left == LONG_MIN ? right : left;
            right = right == LONG_MIN ? left : right;
            power[i] = left == LONG_MIN ? 0 : -(left + right) / 2;
        }
        out.term[t] = (struct gc_scaled_term){L->rows, power, image_of(&out.pool, L, power, column),
                                              image_of(&out.pool, R, power, column)};
    }
    return out;
}

void gc_scaled_form_clear(struct gc_scaled_form *form)
{
    gc_pool_clear(&form->pool);
}

void gc_scaled_add_term(double *F, const struct gc_scaled_form *form, size_t term, const double *Y)
{
    const struct gc_scaled_term *t = &form->term[term];
    size_t rows = t->rows, order = form->exact->order;
    GC_FREED double *YR = gc_reals(rows * order, 0), *G = gc_reals(order * order, 0);
    if (form->exact->term[term].cone == GC_FORM_DIAGONAL) {
        for (size_t j = 0; j < order; j++) {
            for (size_t i = 0; i < rows; i++)
                YR[i + j * rows] = Y[i] * t->R[i + j * rows];
        }
    } else {
        gc_dense_product(YR, rows, order, rows, Y, false, t->R);
    }
    gc_dense_product(G, order, order, rows, t->L, true, YR);
    for (size_t j = 0; j < order; j++) {
        for (size_t i = 0; i < order; i++)
            F[i + j * order] += (G[i + j * order] + G[j + i * order]) / 2;
    }
}

int gc_digits_for(double margin)
{
    return (int)fmin(ceil(-log10(fmin(margin, 1))) + SPARE_DIGITS, MOST_DIGITS);
}

void gc_short_decimal(struct gc_number *out, double y, long power, int digits)
{
    struct gc_number exact = gc_number_ldexp(y, power);
    gc_number_round(out, &exact, digits, GC_ROUND_NEAREST);
}

/*
 * Entry (i, j) becomes a whole multiple of 10^(e_i + e_j - digits), where 10^(2 e_i) is about the
 * largest entry of row i. Such rows are short integers for the verifier's products too.
 */
void gc_round_storage(struct gc_proof *proof, double *P, const struct gc_scaled_form *form,
                      int digits)
{
    const struct gc_scaled_term *term = &form->term[GC_STORAGE_TERM];
    size_t n = term->rows;
    GC_FREED double *factor = gc_reals(n, 0); /* 2^power / 10^e */
    GC_FREED int *e = gc_workspace(n, sizeof *e);
    for (size_t i = 0; i < n; i++) {
        double largest = fabs(P[i * n + cblas_idamax(n, P + i * n, 1)]);
        e[i] = (int)lround(log10(largest > 0 ? largest : 1) / 2 + term->power[i] * log10(2));
        struct gc_number unit = gc_number_of(false, 1, -e[i], -e[i]);
        factor[i] = gc_number_to_double(&unit, term->power[i]);
    }
    struct gc_matrix *out = gc_part_matrix(&proof->parts, "storage");
    double fineness = pow(10, digits);
    gc_matrix_clear(out);
    for (gc_matrix_init(out, n); out->rows < n; gc_matrix_end_row(out)) {
        for (size_t i = out->rows, j = 0; j < n; j++) {
            double scale = factor[i] * factor[j] * fineness, whole = round(P[j + i * n] * scale);
            int exponent = e[i] + e[j] - digits;
            struct gc_number x = gc_number_of(whole < 0, (uint64_t)fabs(whole), exponent, exponent);
            gc_matrix_push(out, j, &x);
            P[j + i * n] = whole / scale;
        }
    }
}
