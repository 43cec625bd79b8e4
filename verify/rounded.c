/*
 * Rounded LDL': an exact proof of definiteness at the cost of floating point.
 *
 * For powers of two s_i, let N_ij = floor(s_i M_ij s_j). We find an integer lower triangular F, and
 * put R = N - F F'. Then S M S - F F' is strictly dominant with a positive diagonal, so M is
 * positive definite:
 *
 *   - Off the diagonal, R_ij is the remainder of a division by F_jj < 2^62.5. With the error of
 *     N_ij, the entry is at most 2^63 in size.
 *   - F_ii is a square root, rounded down, that leaves R_ii >= n 2^63.
 *
 * Nothing overflows: |N_ij| < 2^125 is checked first, and a row fails as soon as the sum of its
 * F_ij^2 would pass N_ii. So |F_ij| < 2^62.5, and by Cauchy-Schwarz every partial sum of
 * products of two rows is below 2^125.
 */
#include "pencil.h"

#include <stdlib.h>

__extension__ typedef __int128 wide;

enum { MAX_BITS = 125 };

/* Row i of F is stored from column first, before which M and so F are 0, at F + start. */
struct factor {
    struct line {
        size_t first, start;
        long shift; /* s_i = 2^shift */
        wide N;     /* in this column of the current row; otherwise 0 */
    } * line;
    int64_t *F;
    mpz_t integer;
};

/* Lays out the rows and accounts for the products of each with the rows that it overlaps. */
static bool lay_out(struct gc_check *check, struct line *line, struct gc_symmetric *M)
{
    for (size_t i = 0; i < M->order; i++) {
        M->make(NULL, M, i, i);
        line[i].first = i;
        for (size_t p = 0; p < M->count; p++)
            line[i].first = M->column[p] < line[i].first ? M->column[p] : line[i].first;
        size_t length = i - line[i].first + 1, above = line[i].start - line[line[i].first].start;
        size_t products = length * length / 2 < above ? length * length / 2 : above;
        line[i + 1].start = line[i].start + length;
        if (!gc_afford(check, 1, 30 * length + products))
            return false;
    }
    return gc_afford_table(check, line[M->order].start, sizeof(int64_t));
}

/* Chooses the largest s_i for which N_ii fits its bits, and sets N_ij for j <= i. */
static bool round_row(struct factor *f, const struct gc_symmetric *M, size_t i)
{
    size_t diagonal = 0;
    while (diagonal < M->count && M->column[diagonal] != i)
        diagonal++;
    if (diagonal == M->count || gc_number_sign(&M->value.at[diagonal]) <= 0)
        return false;
    long rough = MAX_BITS - gc_number_log2(&M->value.at[diagonal]);
    gc_number_floor(f->integer, &M->value.at[diagonal], rough);
    long missing = rough + MAX_BITS - (long)mpz_sizeinbase(f->integer, 2);
    f->line[i].shift = (missing - (missing & 1)) / 2;
    for (size_t p = 0; p < M->count; p++) {
        struct line *column = &f->line[M->column[p]];
        gc_number_floor(f->integer, &M->value.at[p], f->line[i].shift + column->shift);
        if (mpz_sizeinbase(f->integer, 2) > MAX_BITS)
            return false;
        column->N = mpz_sgn(f->integer) *
                    ((wide)mpz_getlimbn(f->integer, 1) << 64 | mpz_getlimbn(f->integer, 0));
    }
    return true;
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

static bool factor_row(struct factor *f, size_t i, size_t n)
{
    struct line *line = f->line;
    size_t first = line[i].first;
    int64_t *row = f->F + line[i].start;
    wide left = line[i].N; /* N_ii less the squares so far; never negative */
    for (size_t j = first; j < i; j++) {
        const int64_t *above = f->F + line[j].start;
        size_t from = first > line[j].first ? first : line[j].first;
        wide rest = line[j].N - dot(row + (from - first), above + (from - line[j].first), j - from);
        wide quotient = rest / above[j - line[j].first]; /* F_ij; the remainder is R_ij */
        if (quotient > INT64_MAX || quotient < -INT64_MAX || (left -= quotient * quotient) < 0)
            return false;
        row[j - first] = (int64_t)quotient;
        line[j].N = 0;
    }
    left -= (wide)n << 63; /* kept back for R_ii */
    if (left <= 0)
        return false;
    const mp_limb_t limbs[] = {(mp_limb_t)left, (mp_limb_t)(left >> 64)};
    mpz_sqrt(f->integer, mpz_roinit_n((mpz_t){0}, limbs, 2));
    row[i - first] = (int64_t)mpz_get_ui(f->integer); /* at least 1 */
    line[i].N = 0;
    return true;
}

bool gc_check_rounded(struct gc_check *check, struct gc_symmetric *M)
{
    size_t n = M->order, i = 0;
    struct factor f = {.line = gc_allocate(n + 1, sizeof *f.line)};
    mpz_init(f.integer);
    if (lay_out(check, f.line, M)) {
        f.F = gc_allocate(f.line[n].start, sizeof *f.F);
        while (i < n && M->make(check, M, i, i + 1) && round_row(&f, M, i) && factor_row(&f, i, n))
            i++;
    }
    if (i < n && !check->over_limit)
        gc_fail(&check->why, "the rounded factor does not show M positive definite, at pivot %zu",
                i + 1);
    free(f.line);
    free(f.F);
    mpz_clear(f.integer);
    return i == n;
}
