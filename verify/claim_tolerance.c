/*
 * A tolerance: the condition holds for every matrix within bounds E of the weights.
 * claim_reserve.c proves that, and claim_shift.c refutes it.
 */
#include "claim_support.h"

#include <string.h>

static const char *const kinds[] = {"relative", "absolute", "nonzero", "bounds", NULL};

/* A check holds four tables like E at once, whose entries are words or GMP's fractions. */
static const uint64_t TABLES = 4, WORD_BYTES = 20, FRACTION_BYTES = 120;

enum gc_tolerance gc_tolerance(const struct gc_parts *parts)
{
    return 1 + gc_name_index(kinds, gc_part(parts, "tolerance")->word);
}

struct gc_part *gc_tolerance_add(struct gc_parts *parts, enum gc_tolerance kind)
{
    struct gc_part *part = gc_part_add(parts, "tolerance");
    snprintf(part->word, sizeof part->word, "%s", kinds[kind - 1]);
    return part;
}

static bool made(const struct gc_certificate *cert)
{
    return gc_part(&cert->claim.parts, "tolerance")->keyword;
}

bool gc_tolerance_validate(const struct gc_parts *parts, size_t n, struct gc_reason *why)
{
    const struct gc_part *part = gc_part(parts, "tolerance");
    const struct gc_matrix *E = &part->matrix;
    bool listed = gc_tolerance(parts) == GC_BOUNDS;
    struct gc_vector sizes = listed ? (struct gc_vector){E->nonzeros, E->value} : part->numbers;
    if (!part->keyword)
        return true;
    if (gc_tolerance(parts) == GC_RIGID)
        return gc_fail(why, "expected a kind of tolerance, found '%s'", part->word);
    if (listed && (E->rows != n || E->columns != n))
        return gc_fail(why, "the tolerance has %zu rows for %zu neurons", E->rows, n);
    if (!listed && sizes.n != 1)
        return gc_fail(why, "this kind of tolerance is one number");
    if (gc_number_sign(gc_vector_extreme(&sizes, -1)) < 0)
        return gc_fail(why, "a tolerance must not be negative");
    return true;
}

static bool validate(const struct gc_certificate *cert, struct gc_reason *why)
{
    const struct gc_claim *claim = &cert->claim;
    if (!gc_require_quantities(claim->condition, why))
        return false;
    if (claim->outcome != GC_HOLDS && claim->outcome != GC_FAILS)
        return gc_fail(why, "a claim about a given multiplier takes no tolerance");
    return gc_tolerance_validate(&claim->parts, cert->network.W.rows, why);
}

bool gc_tolerance_bounds(struct gc_check *check, struct gc_matrix *E, const struct gc_parts *parts,
                         const struct gc_matrix *W)
{
    const struct gc_part *part = gc_part(parts, "tolerance");
    const struct gc_number *size = part->numbers.n ? part->numbers.at : &gc_zero;
    enum gc_tolerance kind = gc_tolerance(parts);
    size_t n = W->rows;
    bool everywhere = kind == GC_ABSOLUTE && gc_number_sign(size) != 0;
    mpq_t room;
    bool small = gc_number_factors(room, &(long){0}, &(long){0}, size) == room;
    uint64_t each = small ? WORD_BYTES : FRACTION_BYTES + 8 * gc_number_words(size);
    *E = (struct gc_matrix){0};
    if (kind == GC_BOUNDS) {
        gc_matrix_copy(E, &part->matrix);
        return true;
    }
    if (kind != GC_RIGID &&
        !gc_afford_table(check, everywhere ? n * n : W->nonzeros, TABLES * each))
        return false;
    GC_SCOPED(gc_number) share = {0};
    for (gc_matrix_init(E, n); E->rows < n; gc_matrix_end_row(E)) {
        for (size_t j = 0; everywhere && j < n; j++)
            gc_matrix_push(E, j, size);
        for (size_t k = W->start[E->rows]; !everywhere && k < W->start[E->rows + 1]; k++) {
            gc_number_multiply(&share, size, kind == GC_RELATIVE ? &W->value[k] : &gc_one);
            gc_number_abs(&share);
            gc_matrix_push(E, W->index[k], &share);
        }
    }
    return true;
}

bool gc_effective_bounds(struct gc_check *check, struct gc_matrix *E,
                         const struct gc_certificate *cert)
{
    const struct gc_vector *step = &cert->network.parameter[GC_STEP];
    if (!gc_tolerance_bounds(check, E, &cert->claim.parts, &cert->network.W) ||
        !gc_afford_entries(check, E, 0, gc_vector_extra_words(step)))
        return false;
    if (gc_vector_is_ones(step))
        return true;
    /* Scaled bounds may be fractions, and these ones are not paid for by the file's length. */
    if (gc_tolerance(&cert->claim.parts) == GC_ABSOLUTE &&
        !gc_afford_table(check, E->nonzeros, TABLES * FRACTION_BYTES))
        return false;
    gc_matrix_scale(E, step, NULL);
    return true;
}

bool gc_check_within(struct gc_check *check, const struct gc_matrix *A,
                     const struct gc_parts *parts, const struct gc_network *net)
{
    GC_SCOPED(gc_matrix) E = {0};
    GC_SCOPED(gc_number) size = {0};
    if (!gc_tolerance_bounds(check, &E, parts, &net->W))
        return false;
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            const struct gc_number *bound = gc_matrix_entry(&E, i, A->index[k]);
            if (!gc_afford(check, gc_number_words(bound), gc_number_words(bound)))
                return false;
            gc_number_copy(&size, &A->value[k]);
            gc_number_abs(&size);
            if (gc_number_compare(&size, bound) > 0)
                return gc_fail(&check->why, "weight (%zu, %u) may not move by %s", i + 1,
                               A->index[k] + 1, gc_number_brief(&size).text);
        }
    }
    return true;
}

static void name(struct gc_reason *name, const struct gc_claim *claim)
{
    enum gc_tolerance kind = gc_tolerance(&claim->parts);
    if (kind == GC_BOUNDS) {
        gc_say(name, "%s with the listed tolerances", name->text);
        return;
    }
    GC_SCOPED(gc_number) size = gc_number_of(false, kind == GC_RELATIVE ? 100 : 1, 0, 0);
    gc_number_multiply(&size, &size, gc_part(&claim->parts, "tolerance")->numbers.at);
    gc_say(name, "%s with tolerance %s%s", name->text, gc_number_brief(&size).text,
           kind == GC_RELATIVE  ? "%"
           : kind == GC_NONZERO ? " on nonzero weights"
                                : "");
}

static void state(struct gc_theorem *theorem, const struct gc_certificate *cert)
{
    static const char *const zeros[] = {[GC_RELATIVE] =
                                            " times its size, so zero weights stay zero",
                                        [GC_ABSOLUTE] = ", zero weights too",
                                        [GC_NONZERO] = ", but zero weights stay zero",
                                        [GC_BOUNDS] = ", be the weight zero or not"};
    const struct gc_number *size = gc_part(&cert->claim.parts, "tolerance")->numbers.at;
    gc_say(gc_theorem_add(theorem, GC_ASSUMPTION),
           "each weight may be off by a constant of at most %s%s",
           size ? gc_number_brief(size).text : "its listed bound",
           zeros[gc_tolerance(&cert->claim.parts)]);
    gc_say(&theorem->condition, "for %s W within the tolerance, %s",
           cert->claim.outcome == GC_FAILS ? "at least one" : "each", theorem->condition.text);
}

bool gc_parse_tolerance(struct gc_parts *parts, const char *text, bool keep_zeros)
{
    size_t length = strlen(text);
    bool percent = length > 0 && text[length - 1] == '%';
    GC_SCOPED(gc_number) size = {0}, unit = gc_number_of(false, 1, -2 * percent, -2 * percent);
    if (gc_number_parse(&size, text, length - percent))
        return false;
    gc_number_multiply(&size, &size, &unit);
    enum gc_tolerance kind = percent ? GC_RELATIVE : keep_zeros ? GC_NONZERO : GC_ABSOLUTE;
    gc_vector_push(&gc_tolerance_add(parts, kind)->numbers, &size);
    return true;
}

static bool ask(struct gc_parts *asked, const char **texts, size_t neurons, struct gc_reason *why)
{
    static struct gc_certificate bounds; /* gammacert-verify asks once, and then exits */
    const char *tolerance = texts[0], *keep_zeros = texts[1];
    if (tolerance && !gc_parse_tolerance(asked, tolerance, keep_zeros)) {
        if (!gc_certificate_load(&bounds, tolerance, true, why))
            return false;
        gc_tolerance_add(asked, GC_BOUNDS)->matrix = bounds.network.W;
    }
    if (keep_zeros && gc_tolerance(asked) != GC_NONZERO)
        return gc_fail(why, "--keep-zeros needs an absolute --tolerance");
    return gc_tolerance_validate(asked, neurons, why);
}

static bool covers(struct gc_check *check, const struct gc_parts *a, const struct gc_parts *b,
                   const struct gc_certificate *cert)
{
    const struct gc_network *net = &cert->network;
    GC_SCOPED(gc_matrix) least = {0};
    if (gc_tolerance(b) == GC_RIGID)
        return true;
    if (!gc_tolerance_validate(a, net->W.rows, &check->why) ||
        !gc_tolerance_validate(b, net->W.rows, &check->why))
        return false;
    if (gc_tolerance(a) == GC_ABSOLUTE &&
        gc_tolerance(b) == GC_ABSOLUTE) /* spares two full tables */
        return gc_number_compare(gc_part(a, "tolerance")->numbers.at,
                                 gc_part(b, "tolerance")->numbers.at) >= 0 ||
               gc_fail(&check->why, "it claims a smaller tolerance than required");
    if (!gc_tolerance_bounds(check, &least, b, &net->W))
        return false;
    if (gc_check_within(check, &least, a, net))
        return true;
    return !check->over_limit &&
           gc_fail(&check->why, "it claims a smaller tolerance than required: %s", check->why.text);
}

const struct gc_claim_kind gc_claim_tolerance = {
    .syntax[GC_OF_CLAIM][3] = {"tolerance", GC_WORD | GC_NUMBERS | GC_MATRIX},
    .made = made,
    .validate = validate,
    .name = name,
    .state = state,
    .options = {{"tolerance", required_argument}, {"keep-zeros"}},
    .help =
        "  --tolerance E     it must prove at least this tolerance: 1%, 0.01, or a network file\n"
        "  --keep-zeros      an absolute tolerance need not cover zero weights\n",
    .ask = ask,
    .covers = covers};
