/*
 * A term is the mean of U'YV over (U, V) = (L, R) and (R, L). Entry (p, q) of Y in one such product
 * and entry (r, s) in another, S'YT, give the Schur complement the summand
 *
 *     trace(U' e_p e_q' V Z^-1 S' e_r e_s' T X) = (V Z^-1 S')_qr (U X T')_ps.
 *
 * So a few matrix products serve all entries. For sym(GB) that is the work of three products, where
 * a general routine takes two for each variable.
 */
#include "solvers/sdp/program.h"

#include <cblas.h>

enum { PANEL = 128 }; /* columns at a time, where only the upper triangle of a product is formed */

enum middle { Z_INVERSE, DUAL };

/* Entry (i, j) is at[i down + j across], so a transpose costs nothing. */
struct view {
    const double *at;
    size_t down, across;
};

struct pair {
    const struct gc_sdp_block *block;
    const double *middle[2];
    const struct gc_sdp_term *a, *b;
};

/* U M V', for factors U of a and V of b. It takes a product only if neither is I. */
static struct view sandwich(const struct pair *pair, const struct gc_sdp_factor *U, enum middle M,
                            const struct gc_sdp_factor *V)
{
    size_t n = pair->block->order, rows = pair->a->order, columns = pair->b->order;
    if (!U->transpose)
        return (struct view){V->transpose ? V->product[M] : pair->middle[M], 1, n};
    if (!V->transpose)
        return (struct view){U->product[M], n, 1};
    bool upper =
        pair->a->entry == pair->b->entry && pair->a->entry_count == rows; /* one diagonal */
    double *out = pair->block->scratch[M];
    for (size_t first = 0; first < columns; first += PANEL) {
        size_t end = first + PANEL < columns ? first + PANEL : columns;
        cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, upper ? end : rows, end - first, n, 1,
                    U->product[M], n, V->transpose + first * n, n, 0, out + first * rows, rows);
    }
    return (struct view){out, 1, rows};
}

/* U and S are the factors of a and of b on the given sides. */
static void add_pair(double *O, size_t stride, const struct pair *pair, int side_a, int side_b)
{
    const struct gc_sdp_term *a = pair->a, *b = pair->b;
    struct view G = sandwich(pair, &a->factor[!side_a], Z_INVERSE, &b->factor[side_b]);
    struct view H = sandwich(pair, &a->factor[side_a], DUAL, &b->factor[!side_b]);
    double weight = a->coefficient * b->coefficient / (a->sides * b->sides);
    const struct gc_sdp_entry *end = a->entry;
    for (const struct gc_sdp_entry *f = b->entry; f < b->entry + b->entry_count; f++) {
        while (end < a->entry + a->entry_count && end->variable <= f->variable)
            end++;
        const double *g = G.at + f->row * G.across, *h = H.at + f->column * H.across;
        double *column = O + f->variable * stride;
        for (const struct gc_sdp_entry *e = a->entry; e < end; e++)
            column[e->variable] += weight * g[e->column * G.down] * h[e->row * H.down];
    }
}

void gc_sdp_schur(double *O, size_t stride, const struct gc_sdp_block *block,
                  const double *Z_inverse, const double *X)
{
    size_t n = block->order;
    const struct gc_sdp_term *end = block->term + block->term_count;
    struct pair pair = {block, {[Z_INVERSE] = Z_inverse, [DUAL] = X}};
    for (const struct gc_sdp_term *t = block->term; t < end; t++) {
        for (const struct gc_sdp_factor *F = t->factor; F < t->factor + 2; F++) {
            for (enum middle M = Z_INVERSE; F->transpose && M <= DUAL; M++)
                cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, t->order, n, 1,
                            pair.middle[M], n, F->transpose, n, 0, F->product[M], n);
        }
    }
    for (pair.a = block->term; pair.a < end; pair.a++) {
        for (pair.b = block->term; pair.b < end; pair.b++) {
            if (pair.a->entry->variable > pair.b->entry->variable)
                continue; /* below the diagonal of O */
            for (int k = 0; k < pair.a->sides * pair.b->sides; k++)
                add_pair(O, stride, &pair, k / pair.b->sides, k % pair.b->sides);
        }
    }
}
