/*
 * The decrease of z'Pz along J, exactly, in integers of 128 bits. Nothing overflows: n |J_ij| and
 * each half of an entry of PJ are at most 2^63, so a dot product is at most 2^126.
 */
#include "claim_equilibria.h"

#include <stdlib.h>

__extension__ typedef __int128 wide;

enum { HALF_BITS = 63 };

/* The entries of a vector that are not 0. Half the columns of an LSTM's J have only two. */
struct packed {
    size_t count;
    struct term {
        int64_t value;
        size_t index;
    } * term;
};

static struct packed pack(const int64_t *x, size_t n)
{
    struct packed out = {0, gc_allocate(n, sizeof *out.term)};
    for (size_t i = 0; i < n; i++) {
        if (x[i] != 0)
            out.term[out.count++] = (struct term){x[i], i};
    }
    return out;
}

static wide dot(struct packed x, const int64_t *y)
{
    wide sum = 0;
    for (const struct term *term = x.term; term < x.term + x.count; term++)
        sum += (wide)term->value * y[term->index];
    return sum;
}

/* sum += x 2^shift, for shift >= 0. `term` is overwritten. */
static void add_shifted(mpz_ptr sum, wide x, long shift, mpz_ptr term)
{
    wide size = x < 0 ? -x : x;
    const mp_limb_t limbs[] = {(mp_limb_t)size, (mp_limb_t)(size >> 64)};
    mpz_mul_2exp(term, mpz_roinit_n((mpz_t){0}, limbs, x < 0 ? -2 : 2), (mp_bitcnt_t)shift);
    mpz_add(sum, sum, term);
}

/* out = 2^-shift times the greatest absolute row or column sum, which bounds the norm. */
static void bound_norm(struct gc_number *out, const int64_t *A, size_t n, long shift)
{
    GC_SCOPED(gc_integers) z = gc_integers_new(2);
    struct gc_number scale = gc_number_of(false, 1, (int)-shift, 0);
    wide most = 0;
    for (size_t i = 0; i < n; i++) {
        wide row = 0, column = 0;
        for (size_t j = 0; j < n; j++) {
            row += llabs(A[i * n + j]);
            column += llabs(A[j * n + i]);
        }
        most = row > most ? row : most;
        most = column > most ? column : most;
    }
    add_shifted(z.at[0], most, 0, z.at[1]);
    gc_number_set_mpz(out, z.at[0]);
    gc_number_multiply(out, out, &scale);
}

/* p (delta + epsilon); in discrete time p (delta (2j + delta) + epsilon (1 + j + delta)). */
void gc_needed_decrease(struct gc_number *out, const struct gc_linearisation *linear,
                        const int64_t *P)
{
    GC_SCOPED(gc_number) p = {0}, j = {0}, by_delta = {0}, by_epsilon = {0};
    gc_number_copy(&by_epsilon, &gc_one);
    gc_number_copy(&by_delta, &gc_one);
    if (linear->discrete) {
        bound_norm(&j, linear->entry, linear->n, linear->shift);
        gc_number_copy(&by_delta, &j);
        gc_number_add(&by_delta, &linear->delta);
        gc_number_add(&by_epsilon, &by_delta);
        gc_number_add(&by_delta, &j);
    }
    gc_number_multiply(out, &by_delta, &linear->delta);
    gc_number_multiply(&by_epsilon, &by_epsilon, &linear->epsilon);
    gc_number_add(out, &by_epsilon);
    bound_norm(&p, P, linear->n, 0);
    gc_number_multiply(out, out, &p);
}

/* A full matrix whose entries are made as they are needed, and then lessened by `needed` I. */
struct form {
    struct gc_symmetric rows; /* first, so that make_row finds the rest */
    void (*entry)(struct form *form, size_t i, size_t j);
    const int64_t *P;
    const struct gc_linearisation *linear;
    struct packed *J;    /* its columns */
    int64_t *high, *low; /* P times J's integers is high 2^HALF_BITS + low, by columns */
    long scale;          /* `entry` leaves 2^scale times the entry in z.at[0] */
    struct gc_integers z;
    struct gc_number needed;
};

static void form_clear(struct form *form)
{
    for (size_t j = 0; form->J && j < form->linear->n; j++)
        free(form->J[j].term);
    free(form->J);
    free(form->rows.column);
    free(form->high);
    free(form->low);
    gc_vector_clear(&form->rows.value);
    gc_integers_clear(&form->z);
    gc_number_clear(&form->needed);
}

static bool make_row(struct gc_check *check, struct gc_symmetric *rows, size_t i, size_t end)
{
    struct form *form = (struct form *)rows;
    mpz_t one = MPZ_ROINIT_N(&(mp_limb_t){1}, 1);
    rows->count = end;
    if (!check)
        return true;
    uint64_t words = (uint64_t)labs(form->scale) / 64 + gc_number_words(&form->needed) + 8;
    if (!gc_afford(check, end + words, 4 * words))
        return false;
    for (size_t j = 0; j < end; j++) {
        mpz_set_ui(form->z.at[0], 0);
        form->entry(form, i, j);
        gc_number_set(&rows->value.at[j], (mpq_t){{*form->z.at[0], *one}}, -form->scale, 0);
    }
    if (i < end)
        gc_number_difference(&rows->value.at[i], &rows->value.at[i], &form->needed);
    return true;
}

static bool check_form(struct gc_check *check, struct form *form, size_t n)
{
    form->rows = (struct gc_symmetric){n, make_row, 0, gc_allocate(n, sizeof(uint32_t))};
    form->rows.value = (struct gc_vector){n, gc_allocate(n, sizeof(struct gc_number))};
    form->z = gc_integers_new(2);
    for (size_t j = 0; j < n; j++)
        form->rows.column[j] = (uint32_t)j;
    return gc_check_definite(check, &form->rows, &(struct gc_block){GC_ROUNDED}, false);
}

static void entry_of_form(struct form *form, size_t i, size_t j)
{
    mpz_set_si(form->z.at[0], form->P[i * form->rows.order + j]);
}

/* -sym(PJ). */
static void entry_of_flow(struct form *form, size_t i, size_t j)
{
    size_t n = form->rows.order;
    wide sum = dot(form->J[j], form->P + i * n) + dot(form->J[i], form->P + j * n);
    add_shifted(form->z.at[0], -sum, 0, form->z.at[1]);
}

/* P - J'PJ. */
static void entry_of_map(struct form *form, size_t i, size_t j)
{
    size_t n = form->rows.order;
    long rest = form->scale - 2 * form->linear->shift;
    mpz_ptr sum = form->z.at[0], term = form->z.at[1];
    add_shifted(sum, form->P[i * n + j], form->scale, term);
    add_shifted(sum, -dot(form->J[i], form->high + j * n), rest + HALF_BITS, term);
    add_shifted(sum, -dot(form->J[i], form->low + j * n), rest, term);
}

bool gc_check_decrease(struct gc_check *check, const struct gc_linearisation *linear,
                       const int64_t *P)
{
    size_t n = linear->n;
    GC_SCOPED(form) form = {.entry = entry_of_flow, P, linear, .scale = linear->shift + 1};
    if (!gc_afford(check, n * n, (uint64_t)labs(linear->shift) / 8))
        return false;
    gc_needed_decrease(&form.needed, linear, P);
    form.J = gc_allocate(n, sizeof *form.J);
    for (size_t j = 0; j < n; j++)
        form.J[j] = pack(linear->entry + j * n, n);
    if (linear->discrete) {
        form.entry = entry_of_map;
        form.scale = linear->shift > 0 ? 2 * linear->shift : 0;
        form.high = gc_allocate(n * n, sizeof *form.high);
        form.low = gc_allocate(n * n, sizeof *form.low);
        for (size_t k = 0; k < n * n; k++) {
            wide product = dot(form.J[k / n], P + k % n * n);
            form.high[k] = (int64_t)(product >> HALF_BITS);
            form.low[k] = (int64_t)(product & INT64_MAX);
        }
    }
    return check_form(check, &form, n) ||
           (!check->over_limit &&
            gc_fail(&check->why, "the decrease of its form does not outweigh the imbalance at the "
                                 "centre and the change of slope on the box"));
}

bool gc_check_inertia(struct gc_check *check, const int64_t *P, const int64_t *v, size_t n)
{
    GC_SCOPED(form) form = {.entry = entry_of_form, P};
    GC_SCOPED(gc_integers) z = gc_integers_new(3);
    struct packed escape = pack(v, n);
    for (size_t i = 0; i < n; i++) {
        mpz_set_si(z.at[1], 0);
        add_shifted(z.at[1], dot(escape, P + i * n), 0, z.at[2]);
        mpz_mul_si(z.at[1], z.at[1], v[i]);
        mpz_add(z.at[0], z.at[0], z.at[1]);
    }
    free(escape.term);
    if (escape.count > 0)
        return mpz_sgn(z.at[0]) < 0 ||
               gc_fail(&check->why, "its form is not negative in the direction of escape");
    return check_form(check, &form, n) ||
           (!check->over_limit && gc_fail(&check->why, "its form is not shown positive definite"));
}
