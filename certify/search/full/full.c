/* Which form each condition has, whether it is within the limits, and which method solves it. */
#include "certify/search/full/full.h"

#include "certify/search/full/methods.h"
#include "formats/common.h"

#include <math.h>

enum {
    WORK_PER_CUBE = 4, /* the work of a search and its check, for a form of order n, over n^3 */
    BYTES_PER_SQUARE = 250, /* and their memory, over n^2 */
    SECOND_TRY_ORDER = 60,  /* up to here the semidefinite program follows a search that gave up */
    MORE_LAGS_ORDER = 80,   /* up to here the lags are doubled */
    MOST_LAGS = 16
};

static bool is_affordable(struct gc_search *search, const struct gc_network *network, size_t lags)
{
    size_t states = gc_state_length(network), order = states + (lags + 1) * network->W.rows;
    double bytes = BYTES_PER_SQUARE * pow((double)order, 2);
    struct gc_check check = search->limits;
    if (search->max_order && (states > search->max_order || network->W.rows > search->max_order))
        return gc_fail(&search->why, "a quick search leaves out a form of order %zu", order);
    if (!gc_afford(&check, WORK_PER_CUBE * order, order * order))
        return gc_fail(&search->why, "the form has order %zu, and %s", order, check.why.text);
    return bytes <= search->effort.bytes ||
           gc_fail(&search->why,
                   "a form of order %zu would take %.0f MB; the limit is %.0f MB (--max-memory)",
                   order, bytes / 1e6, search->effort.bytes / 1e6);
}

static void build(struct gc_form *form, struct gc_check *check,
                  const struct gc_certificate *certificate, size_t lags)
{
    const struct gc_condition *condition = certificate->claim.condition;
    if (lags > 0)
        gc_zames_falb_form(form, check, &certificate->network, lags);
    else if (GC_IS_ONE_OF(condition, "circle"))
        gc_circle_form(form, check, &certificate->network);
    else if (GC_IS_ONE_OF(condition, "popov"))
        gc_popov_form(form, check, &certificate->network);
    else
        gc_zero_input_form(form, check, certificate);
}

/* With lags, the multipliers are sought on the smaller form that has none. */
static enum gc_form_result solve_by_frequency(struct gc_search *search,
                                              struct gc_certificate *certificate,
                                              const struct gc_scaled_form *form,
                                              const double *units, size_t lags)
{
    if (lags == 0)
        return gc_solve_by_frequency(search, &certificate->proof, form, form, units);
    struct gc_network widened = certificate->network; /* borrowed */
    struct gc_number zero = gc_zero;
    widened.low = (struct gc_vector){1, &zero};
    widened.high = form->exact->system.high;
    GC_SCOPED(gc_form) exact = {0};
    gc_circle_form(&exact, &(struct gc_check){.max_work = UINT64_MAX, .max_megabytes = UINT64_MAX},
                   &widened);
    GC_SCOPED(gc_scaled_form) circle = gc_scale_form(&exact, units);
    return gc_solve_by_frequency(search, &certificate->proof, form, &circle, units);
}

static bool solve(struct gc_search *search, struct gc_certificate *certificate, size_t lags)
{
    struct gc_check check = search->limits;
    GC_SCOPED(gc_form) exact = {0};
    if (!is_affordable(search, &certificate->network, lags))
        return false;
    build(&exact, &check, certificate, lags);
    if (check.over_limit)
        return gc_fail(&search->why, "%s", check.why.text);
    GC_FREED double *units = gc_system_units(&exact.system);
    GC_SCOPED(gc_scaled_form) form = gc_scale_form(&exact, units);
    bool whole = search->only_sdp || exact.term[GC_SECTOR_TERM].cone != GC_FORM_DIAGONAL;
    enum gc_form_result result =
        whole ? GC_FORM_UNKNOWN : solve_by_frequency(search, certificate, &form, units, lags);
    if (result == GC_FORM_UNKNOWN && (whole || exact.order <= SECOND_TRY_ORDER) &&
        !gc_effort_expired(&search->effort))
        result = gc_solve_whole(search, &certificate->proof, &form);
    if (result != GC_FORM_FOUND)
        gc_proof_clear(&certificate->proof);
    return result == GC_FORM_FOUND;
}

static bool solve_with_lags(struct gc_search *search, struct gc_certificate *certificate)
{
    size_t states = gc_state_length(&certificate->network), lags = 1;
    while (!solve(search, certificate, lags)) {
        lags *= 2;
        if (lags > MOST_LAGS ||
            states + (lags + 1) * certificate->network.W.rows > MORE_LAGS_ORDER ||
            gc_effort_expired(&search->effort))
            return false;
    }
    struct gc_number count = gc_number_of(false, lags, 0, 0);
    gc_vector_push(gc_part_numbers(&certificate->proof.parts, "lags"), &count);
    return true;
}

/* A system with a feedthrough D also needs the blocks of a Gamma for 1/L - D. */
static bool solve_at_zero(struct gc_search *search, struct gc_certificate *certificate)
{
    struct gc_goal goal = {certificate, certificate->network};
    GC_SCOPED(gc_proof) blocks = {0};
    if (gc_has_feedthrough(&certificate->network)) {
        gc_build_slopes(&goal);
        GC_SCOPED(gc_matrix) B = goal.B;
        if (gc_search_diagonal(search, &blocks, &B) != GC_PROVED)
            return gc_fail(&search->why, "no Γ was found to show that f = g(Cx + Df) determines f");
    }
    if (!solve(search, certificate, 0))
        return false;
    for (size_t b = 0; b < blocks.block_count; b++) {
        *gc_proof_add_block(&certificate->proof) = blocks.blocks[b];
        blocks.blocks[b] = (struct gc_block){0};
    }
    return true;
}

enum gc_verdict gc_search_full(struct gc_search *search, struct gc_certificate *certificate)
{
    const struct gc_condition *condition = certificate->claim.condition;
    bool found = GC_IS_ONE_OF(condition, "zames-falb")        ? solve_with_lags(search, certificate)
                 : GC_IS_ONE_OF(condition, "circle", "popov") ? solve(search, certificate, 0)
                                                              : solve_at_zero(search, certificate);
    search->margin = 0;
    return found ? GC_PROVED : GC_UNDECIDED;
}
