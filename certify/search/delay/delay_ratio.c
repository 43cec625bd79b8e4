/*
 * The delayed outputs may be z times the present ones, for any complex z with (1 - M)|z|^2 = 1.
 * So a failure of the diagonal test at one such z refutes `delay-common`, with no full matrix.
 */
#include "certify/search/delay/delay_component.h"

#include "certify/search/given/given.h"
#include "verify/claim_delay.h"

#include <stdlib.h>

#define NEAR_ZERO 0.03 /* a bound below this may be that of an eigenvalue <= 0 */

/* Points x + iy on the upper half of the unit circle, in hundredths. */
static const struct {
    int x, y;
} points[] = {{100, 0},  {96, 28},  {80, 60},  {60, 80},  {28, 96}, {0, 100},
              {-28, 96}, {-60, 80}, {-80, 60}, {-96, 28}, {-100, 0}};

enum { POINTS = GC_COUNT(points), LAST = POINTS - 1 };

static bool refute_at(struct gc_search *search, struct gc_certificate *certificate,
                      const struct gc_vector *given, size_t k)
{
    struct gc_number point[] = {gc_number_of(points[k].x < 0, abs(points[k].x), -2, -2),
                                gc_number_of(false, points[k].y, -2, -2)};
    GC_SCOPED(gc_number) r = {0};
    GC_SCOPED(gc_vector) z = {0}, gamma = {0};
    GC_SCOPED(gc_matrix) B = {0};
    GC_SCOPED(gc_proof) witness = {0};
    gc_delay_ratio(&r, &certificate->claim, false);
    gc_vector_combine(&z, &(struct gc_vector){points[k].y ? 2 : 1, point}, gc_number_multiply,
                      &(struct gc_vector){1, &r});
    gc_build_at_complex_ratio(&B, &certificate->network, &z);
    while (given && gamma.n < B.rows)
        gc_vector_push(&gamma, &given->at[gamma.n % given->n]);
    struct gc_search own = {search->effort, search->limits, search->only_sdp, search->max_order,
                            .unexplained = search->unexplained};
    if ((given ? gc_examine(&own, &witness, &B, &gamma, &gc_diagonal_test)
               : gc_search_diagonal(&own, &witness, &B)) != GC_REFUTED)
        return false;
    gc_proof_clear(&certificate->proof);
    gc_proof_lift(&certificate->proof, &witness, NULL, B.rows);
    gc_vector_copy(gc_part_numbers(&certificate->proof.parts, "ratio"), &z);
    return true;
}

bool gc_refute_at_real_ratio(struct gc_search *search, struct gc_certificate *certificate,
                             const struct gc_vector *given)
{
    return refute_at(search, certificate, given, 0) || refute_at(search, certificate, given, LAST);
}

static double least_at(const struct gc_delay_component *c, size_t k)
{
    return gc_delay_least_at(&c->form, &c->scaled.A, points[k].x / 100.0, points[k].y / 100.0);
}

static bool refute_once(const struct gc_delay_component *c, struct gc_certificate *certificate,
                        unsigned *tried, size_t k)
{
    bool fresh = !(*tried & GC_BIT(k));
    *tried |= GC_BIT(k);
    return fresh && refute_at(c->search, certificate, c->given, k);
}

/* A real ratio is the cheaper, and exact on a tie. The others are scanned coarsely at first. */
bool gc_refute_at_worst_ratio(const struct gc_delay_component *c,
                              struct gc_certificate *certificate, unsigned *tried)
{
    double least[POINTS];
    for (size_t k = 0; k <= LAST; k += LAST) {
        least[k] = least_at(c, k);
        if (least[k] < NEAR_ZERO && refute_once(c, certificate, tried, k))
            return true;
    }
    size_t centre = least[0] < least[LAST] ? 0 : LAST;
    for (size_t k = 2; k < LAST; k += 2) {
        least[k] = least_at(c, k);
        centre = least[k] < least[centre] ? k : centre;
    }
    size_t worst = centre;
    for (size_t k = centre > 0 ? centre - 1 : 1; k <= centre + 1 && k < LAST; k += 2) {
        least[k] = least_at(c, k);
        worst = least[k] < least[worst] ? k : worst;
    }
    return least[worst] < NEAR_ZERO && refute_once(c, certificate, tried, worst);
}
