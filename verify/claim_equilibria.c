/* Equilibria of one input: each is alone in its box, and is stable or unstable. */
#include "claim_equilibria.h"

#include <stdlib.h>

enum { MOST_EXPONENT = 4096 }; /* of a radius */

static const struct gc_matrix *table(const struct gc_proof *proof, const char *keyword)
{
    return &gc_part(&proof->parts, keyword)->matrix;
}

size_t gc_equilibrium_count(const struct gc_proof *proof)
{
    return table(proof, "centres")->rows;
}

bool gc_equilibrium_is_stable(const struct gc_proof *proof, size_t k)
{
    const struct gc_matrix *escapes = table(proof, "escapes");
    return escapes->start[k + 1] == escapes->start[k];
}

static size_t count_unstable(const struct gc_proof *proof)
{
    size_t count = 0;
    for (size_t k = 0; k < gc_equilibrium_count(proof); k++)
        count += !gc_equilibrium_is_stable(proof, k);
    return count;
}

unsigned gc_equilibria_show(const struct gc_certificate *cert)
{
    return (gc_equilibrium_count(&cert->proof) > 1 ? GC_BIT(GC_SEVERAL_EQUILIBRIA) : 0) |
           (count_unstable(&cert->proof) > 0 ? GC_BIT(GC_UNSTABLE_EQUILIBRIUM) : 0);
}

/* Whether x = 2^exponent, for a moderate exponent. */
static bool is_power_of_two(long *exponent, const struct gc_number *x)
{
    long near = gc_number_log2(x);
    for (*exponent = near - 2; *exponent <= near + 2; ++*exponent) {
        struct gc_number power = gc_number_of(false, 1, (int)*exponent, 0);
        if (labs(*exponent) <= MOST_EXPONENT && gc_number_compare(x, &power) == 0)
            return true;
    }
    return false;
}

void gc_equilibrium_box(struct gc_state_box *out, const struct gc_proof *proof, size_t k)
{
    const struct gc_matrix *centres = table(proof, "centres"), *radii = table(proof, "radii");
    *out = (struct gc_state_box){.exponent = gc_allocate(centres->columns, sizeof(long))};
    for (size_t i = 0; i < centres->columns; i++) {
        gc_vector_push(&out->centre, gc_matrix_entry(centres, k, i));
        gc_vector_push(&out->radius, gc_matrix_entry(radii, k, i));
        is_power_of_two(&out->exponent[i], &out->radius.at[i]);
    }
}

/* Whether x is an integer below 2^GC_FORM_BITS in size. `z` is overwritten. */
static bool is_short_integer(int64_t *out, const struct gc_number *x, mpz_ptr z)
{
    if (gc_number_sign(x) != 0 && gc_number_log2(x) > GC_FORM_BITS + 2)
        return false;
    gc_number_floor(z, x, 0);
    *out = mpz_get_si(z);
    struct gc_number whole = gc_number_of(*out < 0, (uint64_t)llabs(*out), 0, 0);
    return llabs(*out) >> GC_FORM_BITS == 0 && gc_number_compare(x, &whole) == 0;
}

/* Puts row i of A into `out`, which is zeroed. The row must end before column `end`. */
static bool read_integers(struct gc_check *check, int64_t *out, const struct gc_matrix *A, size_t i,
                          size_t end)
{
    GC_SCOPED(gc_integers) z = gc_integers_new(1);
    for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
        if (A->index[k] >= end)
            return gc_fail(&check->why, "its form has an entry above the diagonal");
        if (!is_short_integer(&out[A->index[k]], &A->value[k], *z.at))
            return gc_fail(&check->why, "%s is not an integer below 2^%d in size",
                           gc_number_brief(&A->value[k]).text, GC_FORM_BITS);
    }
    return true;
}

static bool check_equilibrium(const struct gc_precision *p, const struct gc_system *system,
                              const struct gc_proof *proof, size_t k)
{
    struct gc_check *check = p->check;
    size_t n = system->A.rows;
    GC_SCOPED(gc_state_box) box = {0};
    GC_SCOPED(gc_linearisation) linear = {0};
    int64_t *P = gc_allocate(n * n + n, sizeof *P), *v = P + n * n;
    bool ok = read_integers(check, v, table(proof, "escapes"), k, n);
    for (size_t i = 0; ok && i < n; i++) {
        ok = read_integers(check, P + i * n, table(proof, "forms"), k * n + i, i + 1);
        for (size_t j = 0; j < i; j++)
            P[j * n + i] = P[i * n + j];
    }
    gc_equilibrium_box(&box, proof, k);
    ok = ok && gc_linearise(p, &linear, system, &box) && gc_check_decrease(check, &linear, P) &&
         gc_check_inertia(check, P, v, n);
    free(P);
    return ok;
}

static bool check_radii(struct gc_check *check, const struct gc_matrix *radii)
{
    long exponent;
    bool ok = radii->nonzeros == radii->rows * radii->columns;
    for (size_t k = 0; ok && k < radii->nonzeros; k++)
        ok = is_power_of_two(&exponent, &radii->value[k]);
    return ok || gc_fail(&check->why, "each radius must be a power of two, from 2^-%d to 2^%d",
                         MOST_EXPONENT, MOST_EXPONENT);
}

/* Box k meets none before it. */
static bool check_apart(struct gc_check *check, const struct gc_proof *proof, size_t k)
{
    GC_SCOPED(gc_state_box) box = {0};
    gc_equilibrium_box(&box, proof, k);
    for (size_t l = 0; l < k; l++) {
        GC_SCOPED(gc_state_box) earlier = {0};
        gc_equilibrium_box(&earlier, proof, l);
        if (!gc_boxes_are_disjoint(check, &earlier, &box))
            return !check->over_limit &&
                   gc_fail(&check->why, "boxes %zu and %zu meet", l + 1, k + 1);
    }
    return true;
}

static bool take_table(struct gc_check *check, const struct gc_proof *proof, const char *keyword,
                       size_t rows, size_t columns)
{
    const struct gc_matrix *A = &gc_take(check, proof, keyword)->matrix;
    return gc_has_shape(A, rows, columns, keyword, &check->why) &&
           gc_afford_entries(check, A, 0, 0);
}

static bool take_precision(struct gc_precision *p, const struct gc_proof *proof)
{
    const struct gc_vector *given = &gc_take(p->check, proof, "precision")->numbers;
    GC_SCOPED(gc_integers) z = gc_integers_new(1);
    int64_t bits = 0;
    if (given->n != 1 || !is_short_integer(&bits, given->at, *z.at) || bits < GC_LEAST_PRECISION ||
        bits > GC_MOST_PRECISION)
        return gc_fail(&p->check->why, "precision must be one whole number from %d to %d",
                       GC_LEAST_PRECISION, GC_MOST_PRECISION);
    p->bits = bits;
    return true;
}

bool gc_check_equilibria(const struct gc_goal *goal)
{
    const struct gc_certificate *cert = goal->certificate;
    const struct gc_proof *proof = &cert->proof;
    struct gc_check *check = goal->check;
    struct gc_precision p = {check};
    size_t n = gc_state_length(&cert->network), count = gc_equilibrium_count(proof);
    if (gc_input(&cert->claim)->n == 0)
        return gc_fail(&check->why, "equilibria belong to one input, and the claim names none");
    if (!gc_has_system(&cert->network, &check->why))
        return false;
    if (count == 0)
        return gc_fail(&check->why, "the proof has no centres");
    if (!take_precision(&p, proof) || !take_table(check, proof, "centres", count, n) ||
        !take_table(check, proof, "radii", count, n) ||
        !take_table(check, proof, "escapes", count, n) ||
        !take_table(check, proof, "forms", count * n, n) ||
        !check_radii(check, table(proof, "radii")))
        return false;
    for (size_t k = 0; k < count; k++) {
        if (!gc_afford_equilibrium(check, &cert->network) || !check_apart(check, proof, k))
            return false;
    }
    GC_SCOPED(gc_system) system = {0};
    gc_system_of(&system, &cert->network, gc_input(&cert->claim));
    for (size_t k = 0; k < count; k++) {
        if (!check_equilibrium(&p, &system, proof, k))
            return !check->over_limit &&
                   gc_fail(&check->why, "equilibrium %zu: %s", k + 1, check->why.text);
    }
    return true;
}

bool gc_equilibrium_arguments(struct gc_check *check, struct gc_intervals *out,
                              const struct gc_certificate *cert)
{
    struct gc_precision p = {check};
    GC_SCOPED(gc_system) system = {0};
    GC_SCOPED(gc_state_box) box = {0};
    if (!take_precision(&p, &cert->proof))
        return false;
    gc_system_of(&system, &cert->network, gc_input(&cert->claim));
    gc_equilibrium_box(&box, &cert->proof, 0);
    gc_enclose_arguments(&p, out, &system, &box);
    return !check->over_limit;
}

static const struct gc_condition conditions[] = {
    {"equilibria", GC_UNDELAYED | GC_CELLS, &gc_enclosed,
     .statement = "in each listed box, a quadratic form of differences decreases by more than the "
                  "imbalance at the centre could undo",
     .conclusion = "each listed box holds exactly one equilibrium; there may be others elsewhere",
     .title = "a list of equilibria", .decide = gc_check_equilibria}};

static bool made(const struct gc_certificate *cert)
{
    return cert->claim.condition == conditions;
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    if (cert->claim.outcome != GC_HOLDS)
        return gc_fail(why, "a list of equilibria can only hold");
    if (gc_input(&cert->claim)->n == 0)
        return gc_fail(why, "equilibria belong to one input; give --input");
    return gc_has_system(&cert->network, why);
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    size_t count = gc_equilibrium_count(&cert->proof), unstable = count_unstable(&cert->proof);
    gc_say(gc_theorem_add(theorem, GC_CONCLUSION),
           "%zu locally exponentially stable, and %zu unstable; %s", count - unstable, unstable,
           gc_equilibria_show(cert) ? "so the network is not stable for this input"
                                    : "that says nothing about starts far from it");
}

const struct gc_claim_kind gc_claim_equilibria = {
    conditions,
    GC_COUNT(conditions),
    .syntax[GC_OF_PROOF] = {[38] = {"precision", GC_NUMBERS},
                            {"centres", GC_SHAPED},
                            {"radii", GC_SHAPED},
                            {"escapes", GC_SHAPED},
                            {"forms", GC_SHAPED}},
    .made = made,
    .validate = validate,
    .state = state};
