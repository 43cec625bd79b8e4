/*
 * Dixon's method: one LU factor modulo a prime p gives the solution digit by digit in base p, and
 * enough digits fix it as a fraction. No number grows during the elimination.
 */
#include "certify/search/paper/paper.h"

#include "certify/search/common/proof.h"

#define PRIME 268435399ULL /* below 2^28, so TERMS products of residues add up within a word */

enum { PRIME_BITS = 27, TERMS = 255, MAX_ORDER = 3000, MAX_BITS = 3 * GC_NUMBER_MAX_LENGTH };

/* The first n = order - 1 rows of A in integers; minus their last column is the right side. */
struct dixon {
    const struct gc_matrix *A;
    size_t n, bits; /* 2^bits bounds every minor */
    mpz_t *entry;   /* in the places of A's values */
    uint32_t *LU;   /* by rows; the diagonal holds the inverses of the pivots */
};

static uint64_t dot(const uint32_t *a, const uint32_t *b, size_t n)
{
    uint64_t sum = 0;
    for (size_t first = 0; first < n; first += TERMS) {
        size_t end = first + TERMS < n ? first + TERMS : n;
        for (size_t k = first; k < end; k++)
            sum += (uint64_t)a[k] * b[k];
        sum %= PRIME;
    }
    return sum;
}

static uint32_t inverse(uint64_t x)
{
    uint64_t power = 1;
    for (uint64_t e = PRIME - 2; e > 0; e /= 2, x = x * x % PRIME)
        power = e % 2 ? power * x % PRIME : power;
    return (uint32_t)power;
}

static bool make_integers(struct dixon *l)
{
    const struct gc_matrix *A = l->A;
    struct gc_check check = {0};
    GC_SCOPED(gc_number) scale = {0};
    GC_SCOPED(gc_integers) norms = gc_integers_new(l->n); /* of the rows, squared */
    for (size_t i = 0; i < l->n && l->bits < MAX_BITS; i++) {
        struct gc_vector row = {A->start[i + 1] - A->start[i], A->value + A->start[i]};
        if (!gc_scale_to_integers(&check, l->entry + A->start[i], &scale, row, NULL))
            return false;
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            mpz_addmul(norms.at[i], l->entry[k], l->entry[k]);
            if (A->index[k] < l->n)
                l->LU[i * l->n + A->index[k]] = (uint32_t)mpz_fdiv_ui(l->entry[k], PRIME);
        }
        l->bits += (mpz_sizeinbase(norms.at[i], 2) + 1) / 2; /* Hadamard's bound */
    }
    return l->bits < MAX_BITS;
}

/* Column by column, without exchanges; false at a pivot that is 0 modulo p. */
static bool factor(struct dixon *l, const struct gc_effort *effort)
{
    size_t n = l->n, j = 0;
    GC_FREED uint32_t *column = gc_allocate(n, sizeof *column);
    for (; j < n && !gc_effort_expired(effort); j++) {
        for (size_t i = 0; i < n; i++) {
            const uint32_t *row = l->LU + i * n;
            column[i] = (uint32_t)((row[j] + PRIME - dot(row, column, i < j ? i : j)) % PRIME);
        }
        if (column[j] == 0)
            break;
        uint64_t scale = column[j] = inverse(column[j]);
        for (size_t i = 0; i < n; i++)
            l->LU[i * n + j] = i > j ? (uint32_t)(column[i] * scale % PRIME) : column[i];
    }
    return j == n;
}

/* Solves for the next digit of x modulo p; the residual r becomes (r - A digit) / p. */
static void next_digit(uint32_t *digit, mpz_t *r, const struct dixon *l)
{
    size_t n = l->n;
    for (size_t i = 0; i < n; i++)
        digit[i] =
            (uint32_t)((mpz_fdiv_ui(r[i], PRIME) + PRIME - dot(l->LU + i * n, digit, i)) % PRIME);
    for (size_t i = n; i-- > 0;) {
        const uint32_t *row = l->LU + i * (n + 1);
        uint64_t rest = digit[i] + PRIME - dot(row + 1, digit + i + 1, n - i - 1);
        digit[i] = (uint32_t)(rest * row[0] % PRIME);
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t k = l->A->start[i]; k < l->A->start[i + 1] && l->A->index[k] < n; k++)
            mpz_submul_ui(r[i], l->entry[k], digit[l->A->index[k]]);
        mpz_divexact_ui(r[i], r[i], PRIME);
    }
}

/* Multiplies d by the denominator of the fraction that d x stands for, by Euclid's algorithm. */
static void cover_denominator(mpz_ptr d, mpz_srcptr x, mpz_srcptr modulus, size_t bits)
{
    GC_SCOPED(gc_integers) room = gc_integers_new(5);
    mpz_t *z = room.at;
    mpz_ptr a = z[0], b = z[1], s = z[2], t = z[3], quotient = z[4]; /* b = t d x, a = s d x */
    mpz_set(a, modulus);
    mpz_mul(b, d, x);
    mpz_mod(b, b, modulus);
    mpz_set_ui(t, 1);
    while (mpz_sizeinbase(b, 2) > bits) {
        mpz_fdiv_qr(quotient, a, a, b);
        mpz_submul(s, quotient, t);
        mpz_swap(a, b);
        mpz_swap(s, t);
    }
    mpz_mul(d, d, t);
    mpz_abs(d, d);
}

static bool lift(struct gc_vector *out, const struct dixon *l, const struct gc_effort *effort)
{
    size_t n = l->n, digits = (2 * l->bits + 1) / PRIME_BITS + 1, step = 0;
    GC_SCOPED(gc_integers) room = gc_integers_new(2 * n + 2);
    mpz_t *x = room.at, *r = x + n + 1;
    mpz_ptr d = x[n], modulus = r[n];
    GC_FREED uint32_t *digit = gc_allocate(n, sizeof *digit);
    for (size_t i = 0; i < n; i++) {
        size_t end = l->A->start[i + 1];
        if (end > l->A->start[i] && l->A->index[end - 1] == n)
            mpz_neg(r[i], l->entry[end - 1]);
    }
    for (mpz_set_ui(modulus, 1); step < digits && !gc_effort_expired(effort); step++) {
        next_digit(digit, r, l);
        for (size_t i = 0; i < n; i++)
            mpz_addmul_ui(x[i], modulus, digit[i]);
        mpz_mul_ui(modulus, modulus, PRIME);
    }
    if (step < digits)
        return false;
    mpz_set_ui(d, 1);
    for (size_t i = 0; i < n; i++)
        cover_denominator(d, x[i], modulus, l->bits);
    gc_vector_fill(out, n + 1, &gc_zero);
    for (size_t i = 0; i <= n; i++) {
        if (i < n)
            mpz_mul(x[i], d, x[i]);
        mpz_mod(x[i], x[i], modulus);
        gc_number_set_mpz(&out->at[i], x[i]);
    }
    return true;
}

bool gc_dixon_null_vector(struct gc_vector *x, const struct gc_matrix *A,
                          const struct gc_effort *effort)
{
    size_t n = A->rows - 1;
    if (n > MAX_ORDER)
        return false;
    GC_SCOPED(gc_integers) entries = gc_integers_new(A->nonzeros);
    GC_FREED uint32_t *LU = gc_allocate(n * n, sizeof *LU);
    struct dixon l = {A, n, 1, entries.at, LU};
    return make_integers(&l) && factor(&l, effort) && lift(x, &l, effort);
}
