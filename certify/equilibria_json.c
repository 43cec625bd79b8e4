/* Lists of equilibria as JSON. */
#include "certify/handle.h"

#include "certify/search/equilibria/equilibria.h"
#include "formats/real.h"
#include "verify/claim_equilibria.h"

#include <float.h>
#include <math.h>

/* JSON has no infinity, which a certificate from elsewhere could ask for. */
static json_t *real_or_null(double x)
{
    return isfinite(x) ? json_real(x) : json_null();
}

/* Row k in doubles. `error` gets a bound on how far that moves an entry. */
static json_t *state_json(const struct gc_matrix *states, size_t k, double *error)
{
    json_t *list = json_array();
    *error = 0;
    for (size_t i = 0; i < states->columns; i++) {
        double entry = gc_number_to_double(gc_matrix_entry(states, k, i), 0);
        *error = fmax(*error, 2 * DBL_EPSILON * fabs(entry) + DBL_TRUE_MIN);
        json_array_append_new(list, real_or_null(entry));
    }
    return list;
}

json_t *gc_equilibria_json(const struct gc_certificate *certificate)
{
    const struct gc_proof *proof = &certificate->proof;
    const struct gc_matrix *radii = &gc_part(&proof->parts, "radii")->matrix;
    json_t *list = gc_equilibrium_count(proof) > 0 ? json_array() : NULL;
    for (size_t k = 0; k < gc_equilibrium_count(proof); k++) {
        double error;
        json_t *state = state_json(&gc_part(&proof->parts, "centres")->matrix, k, &error);
        struct gc_vector row = {radii->columns, radii->value + radii->start[k]};
        double radius = gc_number_to_double(gc_vector_extreme(&row, 1), 0) + error;
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:s}", "state", state, "radius",
                            real_or_null(nextafter(radius, INFINITY)), "stability",
                            gc_equilibrium_is_stable(proof, k) ? "stable" : "unstable"));
    }
    return list;
}

json_t *gc_unproved_json(const struct gc_unproved *unproved)
{
    static const char *const reasons[] = {
        [GC_ON_A_KINK] = "it lies on a kink of the activation",
        [GC_NOT_HYPERBOLIC] = "an eigenvalue is on the boundary of stability, or too near it",
        [GC_TOO_SENSITIVE] = "its Jacobian is too ill-conditioned"};
    json_t *list = unproved->states.rows > 0 ? json_array() : NULL;
    for (size_t k = 0; k < unproved->states.rows; k++) {
        json_array_append_new(list, json_pack("{s:o, s:s}", "state",
                                              state_json(&unproved->states, k, &(double){0}),
                                              "reason", reasons[unproved->obstacles.at[k]]));
    }
    return list;
}
