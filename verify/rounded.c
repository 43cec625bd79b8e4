/*
 * Rounded LDL': an exact proof of definiteness at the cost of floating point.
 *
 * For powers of two s_i, let N be the integer matrix with 0 <= 2 s_i M_ij s_j - N_ij < 2. We find
 * an integer lower triangular F, and put R = N - F F'. Then 2 S M S - F F' is strictly dominant
 * with a positive diagonal, so M is positive definite:
 *
 *   - Off the diagonal, R_ij is the remainder of a division by F_jj < 2^62.5. With the error of
 *     N_ij, the entry is at most 2^63 in size.
 *   - F_ii is a square root, rounded down, that leaves R_ii >= n 2^63.
 *
 * Nothing overflows: |N_ij| < 2^125 is checked first, and a row fails as soon as the sum of its
 * F_ij^2 would pass N_ii. So |F_ij| < 2^62.5, and by Cauchy-Schwarz every partial sum of
 * products of two rows is below 2^125.
 */
#include "check.h"

#include <stdlib.h>

__extension__ typedef __int128 wide;

enum { MAX_BITS = 125 };

/* Row i of F is stored from its first nonzero, column first[i], at F + start[i]. */
struct factor {
    size_t n, *first, *start;
    int64_t *F;
    long *shift; /* s_i = 2^shift[i] */
    wide *N;     /* the current row, by column; otherwise 0 */
    mpz_t integer;
    struct gc_number product;
};

/* Lays out the rows and accounts for the products of each with the rows that it overlaps. */
static bool lay_out(struct gc_check *check, struct factor *f, const struct gc_form *form)
{
    for (size_t i = 0; i < f->n; i++) {
        struct gc_row_pair pair = gc_row_pair(form->B, form->transpose, i);
        f->first[i] = gc_row_pair_next(&pair) && pair.j < i ? pair.j : i;
        size_t length = i - f->first[i] + 1, earlier = f->start[i] - f->start[f->first[i]];
        f->start[i + 1] = f->start[i] + length;
        if (!gc_afford(check, 30 * length +
                                  (length * length / 2 < earlier ? length * length / 2 : earlier)))
            return false;
    }
    return gc_afford_table(check, f->start[f->n] * sizeof *f->F);
}

/* Adds floor(gamma b 2^shift) to *sum; false if that term is not below 2^(MAX_BITS - 1) in size. */
static bool add_term(struct gc_check *check, struct factor *f, wide *sum,
                     const struct gc_number *gamma, const struct gc_number *b, long shift)
{
    if (gc_number_sign(b) == 0)
        return true;
    uint64_t words = gc_number_words(gamma) + gc_number_words(b) + 6;
    if (!gc_afford(check, 2 * words * words))
        return false;
    gc_number_multiply(&f->product, gamma, b);
    gc_number_floor(f->integer, &f->product, shift);
    if (mpz_sizeinbase(f->integer, 2) >= MAX_BITS)
        return false;
    wide size = (wide)mpz_getlimbn(f->integer, 1) << 64 | mpz_getlimbn(f->integer, 0);
    *sum += mpz_sgn(f->integer) * size;
    return true;
}

/*
 * Sets N_ij for j <= i, as the sum of two rounded terms. Where they are large and cancel, their
 * exact sum is rounded instead.
 */
static bool round_row(struct gc_check *check, struct factor *f, const struct gc_form *form,
                      size_t i)
{
    const struct gc_number *gamma_i = gc_vector_entry(form->gamma, i);
    const struct gc_number *diagonal = gc_matrix_entry(form->B, i, i);
    if (gc_number_sign(diagonal) <= 0)
        return false;
    gc_number_multiply(&f->product, gamma_i, diagonal);
    long missing = MAX_BITS - 4 - gc_number_log2(&f->product);
    f->shift[i] = (missing - (missing & 1)) / 2;

    struct gc_number entry = {0};
    bool ok = true;
    struct gc_row_pair pair = gc_row_pair(form->B, form->transpose, i);
    while (ok && gc_row_pair_next(&pair) && pair.j <= i) {
        long shift = f->shift[i] + f->shift[pair.j];
        wide *N = &f->N[pair.j];
        if (add_term(check, f, N, gamma_i, pair.a, shift) &&
            add_term(check, f, N, gc_vector_entry(form->gamma, pair.j), pair.b, shift))
            continue;
        *N = 0;
        ok = gc_form_entry(check, &entry, form, &pair, &f->product) &&
             add_term(check, f, N, &gc_one, &entry, shift);
    }
    gc_number_clear(&entry);
    return ok;
}

static wide dot(const int64_t *x, const int64_t *y, size_t count)
{
    wide even = 0, odd = count % 2 ? (wide)x[count - 1] * y[count - 1] : 0;
    for (size_t k = 1; k < count; k += 2) {
        even += (wide)x[k - 1] * y[k - 1];
        odd += (wide)x[k] * y[k];
    }
    return even + odd;
}

static int64_t square_root(mpz_ptr scratch, wide x)
{
    mpz_t view;
    const mp_limb_t limbs[] = {(mp_limb_t)x, (mp_limb_t)(x >> 64)};
    mpz_sqrt(scratch, mpz_roinit_n(view, limbs, 2));
    return (int64_t)mpz_get_ui(scratch);
}

static bool factor_row(struct factor *f, size_t i)
{
    int64_t *row = f->F + f->start[i];
    wide left = f->N[i]; /* N_ii less the squares so far; never negative */
    for (size_t j = f->first[i]; j < i; j++) {
        const int64_t *above = f->F + f->start[j];
        size_t from = f->first[i] > f->first[j] ? f->first[i] : f->first[j];
        wide rest =
            f->N[j] - dot(row + (from - f->first[i]), above + (from - f->first[j]), j - from);
        int64_t pivot = above[j - f->first[j]];
        wide quotient = rest / pivot; /* F_ij; the remainder is R_ij */
        if (quotient > INT64_MAX || quotient < -INT64_MAX || (left -= quotient * quotient) < 0)
            return false;
        row[j - f->first[i]] = (int64_t)quotient;
        f->N[j] = 0;
    }
    wide reserve = (wide)f->n << 63; /* kept back for R_ii */
    if (left <= reserve)
        return false;
    row[i - f->first[i]] = square_root(f->integer, left - reserve); /* at least 1 */
    f->N[i] = 0;
    return true;
}

bool gc_check_rounded(struct gc_check *check, const struct gc_form *form)
{
    size_t n = form->B->rows, done = 0;
    struct factor f = {.n = n,
                       .first = gc_allocate(n, sizeof *f.first),
                       .start = gc_allocate(n + 1, sizeof *f.start),
                       .shift = gc_allocate(n, sizeof *f.shift),
                       .N = gc_allocate(n, sizeof *f.N)};
    mpz_init(f.integer);
    if (lay_out(check, &f, form)) {
        f.F = gc_allocate(f.start[n], sizeof *f.F);
        while (done < n && round_row(check, &f, form, done) && factor_row(&f, done))
            done++;
    }
    if (done < n && !check->over_limit)
        gc_fail(&check->why, "the rounded factor does not show M positive definite, at pivot %zu",
                done + 1);
    free(f.first);
    free(f.start);
    free(f.F);
    free(f.shift);
    free(f.N);
    mpz_clear(f.integer);
    gc_number_clear(&f.product);
    return done == n;
}
