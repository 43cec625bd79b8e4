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
 *
 * Only the pattern of F is computed. That of row i holds each j < i at which M has an entry; and
 * with any k, also the parent of k if that is before i. The parent is the first row whose pattern
 * holds k. Let rows j < i both hold k. Then the parent of k is j, or an earlier row that again both
 * hold; so row i holds j. Outside the pattern, therefore, M, F F' and R are all 0.
 */
#include "pencil.h"

#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide;

enum { MAX_BITS = 125 };

/* The work of an entry beside its products, and of a run; the columns that one unit passes over. */
enum { ENTRY_WORK = 30, RUN_WORK = 4, SKIPPED = 8 };

/* Row i of F is the runs from line[i].run up to line[i + 1].run, stored from line[i].start. */
struct factor {
    struct line {
        size_t start, run;
        size_t parent; /* or 0 */
        uint64_t work; /* of a product with the whole row */
        long shift;    /* s_i = 2^shift */
        wide N;        /* in this column of the current row; otherwise 0 */
    } * line;
    struct run {
        uint32_t first, end; /* columns */
    } * run;
    char *held;       /* whether the pattern of the current row holds this column */
    int64_t *F, *row; /* the current row in full */
    mpz_t integer;
};

/* Extends row i to column j. A gap that costs less than a new run is stored too, as zeros. */
static void extend_row(struct factor *f, size_t i, size_t j)
{
    size_t *runs = &f->line[i + 1].run;
    if (*runs == f->line[i].run || j > f->run[*runs - 1].end + RUN_WORK) {
        f->run = gc_grow(f->run, *runs, sizeof *f->run);
        f->run[(*runs)++].first = (uint32_t)j;
    }
    f->run[*runs - 1].end = (uint32_t)j + 1;
}

/* Finds the pattern of row i in ascending order, up to the diagonal. */
static void find_pattern(struct factor *f, const struct gc_symmetric *M, size_t i)
{
    size_t j = i;
    for (size_t p = 0; p < M->count; p++) {
        f->held[M->column[p]] = true;
        j = M->column[p] < j ? M->column[p] : j;
    }
    f->line[i + 1].run = f->line[i].run;
    for (; j < i; j = (size_t)((char *)memchr(f->held + j, true, i + 1 - j) - f->held)) {
        extend_row(f, i, j);
        if (f->line[j].parent == 0)
            f->line[j].parent = i;
        f->held[f->line[j].parent] = true; /* it is at most i, so the search for the next ends */
        f->held[j] = false;
    }
    extend_row(f, i, i);
    f->held[i] = false;
}

/* Lays out the rows, and accounts for the product of each with the rows of its columns. */
static bool lay_out(struct gc_check *check, struct factor *f, struct gc_symmetric *M)
{
    struct line *line = f->line;
    for (size_t i = 0; i < M->order; i++) {
        M->make(NULL, M, i, i);
        find_pattern(f, M, i);
        size_t first = f->run[line[i].run].first, length = 0, products = 0;
        for (size_t r = line[i].run; r < line[i + 1].run; r++) {
            for (size_t j = f->run[r].first; j < f->run[r].end; j++, length++)
                products += line[j].work < j - first ? line[j].work : j - first;
        }
        line[i].work = length + RUN_WORK * (line[i + 1].run - line[i].run - 1);
        line[i + 1].start = line[i].start + length;
        if (!gc_afford(check, 1,
                       ENTRY_WORK * length + products + (i + 1 - first - length) / SKIPPED) ||
            !gc_afford_table(check, line[i + 1].start, sizeof *f->F))
            return false;
    }
    return true;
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

/* The product of the current row, which is 0 before `first` and from j on, with row j. */
static wide overlap(const struct factor *f, size_t first, size_t j)
{
    const int64_t *above = f->F + f->line[j + 1].start;
    wide sum = 0;
    for (size_t r = f->line[j + 1].run; r-- > f->line[j].run && f->run[r].end > first;) {
        size_t from = f->run[r].first > first ? f->run[r].first : first;
        above -= f->run[r].end - from;
        sum += dot(f->row + from, above, f->run[r].end - from);
    }
    return sum;
}

static bool factor_row(struct factor *f, size_t i, size_t n)
{
    struct line *line = f->line;
    const struct run *runs = f->run + line[i].run, *end = f->run + line[i + 1].run;
    wide left = line[i].N; /* N_ii less the squares so far; never negative */
    for (const struct run *run = runs; run < end; run++) {
        for (size_t j = run->first; j < run->end && j < i; j++) {
            wide rest = line[j].N - overlap(f, runs->first, j);
            wide quotient = rest / f->F[line[j + 1].start - 1]; /* F_ij; the remainder is R_ij */
            if (quotient > INT64_MAX || quotient < -INT64_MAX || (left -= quotient * quotient) < 0)
                return false;
            f->row[j] = (int64_t)quotient;
        }
    }
    left -= (wide)n << 63; /* kept back for R_ii */
    if (left <= 0)
        return false;
    const mp_limb_t limbs[] = {(mp_limb_t)left, (mp_limb_t)(left >> 64)};
    mpz_sqrt(f->integer, mpz_roinit_n((mpz_t){0}, limbs, 2));
    f->row[i] = (int64_t)mpz_get_ui(f->integer); /* at least 1 */
    int64_t *stored = f->F + line[i].start;
    for (const struct run *run = runs; run < end; run++) {
        for (size_t j = run->first; j < run->end; j++) {
            *stored++ = f->row[j];
            line[j].N = f->row[j] = 0;
        }
    }
    return true;
}

bool gc_check_rounded(struct gc_check *check, struct gc_symmetric *M)
{
    size_t n = M->order, i = 0;
    struct factor f = {.line = gc_allocate(n + 1, sizeof *f.line),
                       .held = gc_allocate(n, sizeof *f.held),
                       .row = gc_allocate(n, sizeof *f.row)};
    mpz_init(f.integer);
    if (lay_out(check, &f, M)) {
        f.F = gc_allocate(f.line[n].start, sizeof *f.F);
        while (i < n && M->make(check, M, i, i + 1) && round_row(&f, M, i) && factor_row(&f, i, n))
            i++;
    }
    if (i < n && !check->over_limit)
        gc_fail(&check->why, "the rounded factor does not show M positive definite, at pivot %zu",
                i + 1);
    free(f.line);
    free(f.run);
    free(f.held);
    free(f.F);
    free(f.row);
    mpz_clear(f.integer);
    return i == n;
}
