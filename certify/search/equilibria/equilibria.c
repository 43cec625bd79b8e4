#include "certify/search/equilibria/steps.h"

#include "certify/simulate/simulate.h"
#include "formats/real.h"

#include <math.h>

#define gc_model_in_doubles_clear gc_model_clear /* for GC_SCOPED */

#define CHECKING_SHARE 0.6 /* of the time that is left after the first equilibrium */

/* The list ends at LISTED_WORK / n^3 equilibria, within the next two bounds. */
#define LISTED_WORK 2e9
enum { LEAST_LISTED = 8, MOST_LISTED = 100, MOST_UNPROVED = 8 };
enum { HASTY_ORDER = 64 }; /* from which a first list is left to the verifier alone to check */

struct list {
    struct gc_search *search;
    struct gc_root_finder finder;
    struct gc_system system;
    struct gc_check charged; /* with what the verifier will spend on the list */
    bool until_refuted, hasty;
    size_t count, most;
    struct gc_enclosed_equilibrium at[MOST_LISTED];
    struct gc_unproved *unproved;
    struct gc_effort effort; /* the search's, with time kept back to check what is listed */
};

static void list_clear(struct list *list)
{
    for (size_t k = 0; k < list->count; k++)
        gc_enclosed_equilibrium_clear(&list->at[k]);
    gc_root_finder_clear(&list->finder);
    gc_system_clear(&list->system);
}

void gc_unproved_clear(struct gc_unproved *unproved)
{
    gc_matrix_clear(&unproved->states);
    gc_indices_clear(&unproved->obstacles);
    unproved->cut_short = false;
}

static void add_unproved(struct gc_unproved *unproved, const double *x, size_t n,
                         enum gc_obstacle obstacle)
{
    if (unproved->states.rows == 0)
        gc_matrix_init(&unproved->states, n);
    for (size_t i = 0; i < n; i++) {
        struct gc_number entry = gc_number_of_double(x[i]);
        gc_matrix_push(&unproved->states, i, &entry);
    }
    gc_matrix_end_row(&unproved->states);
    gc_indices_push(&unproved->obstacles, obstacle);
}

static bool is_new(struct list *list, const struct gc_state_box *box)
{
    size_t k = 0;
    while (k < list->count && gc_boxes_are_disjoint(&list->charged, &list->at[k].box, box))
        k++;
    return k == list->count;
}

/* Encloses a root, and returns whether the search should go on. */
static bool take_root(void *data, const double *x)
{
    struct list *list = data;
    struct gc_check check = list->search->limits;
    GC_SCOPED(gc_enclosed_equilibrium) enclosed = {0};
    gc_effort_report(&list->search->effort,
                     "enclosing equilibrium %zu, with dense matrices of order %zu", list->count + 1,
                     list->finder.n);
    enum gc_obstacle obstacle =
        gc_enclose_equilibrium(&check, &enclosed, &list->finder, &list->system, x, list->hasty);
    if (check.over_limit) {
        list->charged = check;
    } else if (obstacle) {
        add_unproved(list->unproved, x, list->finder.n, obstacle);
    } else if (is_new(list, &enclosed.box) && gc_afford(&list->charged, 1, check.work) &&
               gc_afford_equilibrium(&list->charged, list->system.network)) {
        if (list->count == 0 && list->effort.deadline > 0)
            list->effort.deadline -= CHECKING_SHARE * (list->effort.deadline - gc_clock());
        list->at[list->count++] = enclosed;
        enclosed = (struct gc_enclosed_equilibrium){0};
    }
    list->unproved->cut_short = list->charged.over_limit || list->count == list->most ||
                                list->unproved->states.rows == MOST_UNPROVED;
    bool refuted = list->count > 1 || (list->count == 1 && list->at[0].escape);
    return !list->unproved->cut_short && !(list->until_refuted && refuted);
}

static void push_numbers(struct gc_matrix *A, const struct gc_vector *row)
{
    for (size_t j = 0; j < row->n; j++)
        gc_matrix_push(A, j, &row->at[j]);
    gc_matrix_end_row(A);
}

static void push_integers(struct gc_matrix *A, const int64_t *row, size_t count)
{
    for (size_t j = 0; j < count; j++) {
        struct gc_number entry = gc_number_of(row[j] < 0, (uint64_t)llabs(row[j]), 0, 0);
        gc_matrix_push(A, j, &entry);
    }
    gc_matrix_end_row(A);
}

static struct gc_matrix *new_table(struct gc_proof *proof, const char *keyword, size_t n)
{
    struct gc_matrix *A = gc_part_matrix(&proof->parts, keyword);
    gc_matrix_clear(A);
    gc_matrix_init(A, n);
    return A;
}

/* The stable ones go first. */
static void write_proof(struct gc_proof *proof, const struct list *list)
{
    size_t n = list->finder.n;
    struct gc_matrix *centres = new_table(proof, "centres", n),
                     *radii = new_table(proof, "radii", n),
                     *escapes = new_table(proof, "escapes", n),
                     *forms = new_table(proof, "forms", n);
    long bits = 0;
    for (int unstable = 0; unstable <= 1; unstable++) {
        for (size_t k = 0; k < list->count; k++) {
            const struct gc_enclosed_equilibrium *enclosed = &list->at[k];
            if ((enclosed->escape != NULL) != unstable)
                continue;
            push_numbers(centres, &enclosed->box.centre);
            push_numbers(radii, &enclosed->box.radius);
            push_integers(escapes, enclosed->escape, unstable ? n : 0);
            for (size_t i = 0; i < n; i++)
                push_integers(forms, enclosed->P + i * n, i + 1);
            bits = enclosed->precision > bits ? enclosed->precision : bits;
        }
    }
    struct gc_number precision = gc_number_of_double((double)bits);
    gc_part_remove(&proof->parts, "precision");
    gc_vector_push(gc_part_numbers(&proof->parts, "precision"), &precision);
}

/* The change of the state that moves the argument of some phi by about 1. */
static double bending_scale(const struct gc_system *system)
{
    const struct gc_matrix *C = &system->C;
    const struct gc_network *network = system->network;
    double steepest = 0;
    for (size_t i = 0; i < C->rows; i++) {
        double squares = 0;
        for (size_t k = C->start[i]; k < C->start[i + 1]; k++)
            squares += pow(gc_number_to_double(&C->value[k], 0), 2);
        const struct gc_number *gain = gc_neuron_of(network, i % network->W.rows).gain;
        steepest = fmax(steepest, sqrt(squares) * gc_number_to_double(gain, 0));
    }
    return isnormal(steepest) ? 1 / steepest : 1;
}

static void explain_none(const struct list *list)
{
    struct gc_reason *why = &list->search->why;
    if (list->charged.over_limit)
        *why = list->charged.why;
    else if (gc_effort_expired(&list->search->effort))
        gc_fail(why, "the time limit was reached");
    else if (list->unproved->states.rows > 0)
        gc_fail(why, "no equilibrium that was seen could be enclosed");
    else
        gc_fail(why, "no equilibrium was found, which does not show that there is none");
}

static bool can_afford(struct gc_search *search, const struct gc_network *network)
{
    struct gc_check check = search->limits;
    return gc_afford_equilibrium(&check, network) ||
           gc_fail(&search->why, "for one equilibrium, %s", check.why.text);
}

static size_t search_list(struct gc_search *search, struct gc_certificate *certificate,
                          const struct gc_vector *start, bool until_refuted, bool hasty,
                          struct gc_unproved *unproved)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_vector *input = gc_input(&certificate->claim);
    GC_SCOPED(gc_model_in_doubles) model = {0};
    if (!gc_has_system(network, &search->why) || !can_afford(search, network) ||
        !gc_model_init(&model, network, false, &search->why))
        return 0;
    size_t n = model.dynamics.n;
    free(model.dynamics.input);
    model.dynamics.input = gc_vector_in_doubles(input, model.dynamics.inputs);
    GC_FREED double *first = start->n > 0 ? gc_vector_in_doubles(start, n) : NULL;
    GC_SCOPED(list) list = {.search = search,
                            .charged = search->limits,
                            .until_refuted = until_refuted,
                            .hasty = hasty,
                            .unproved = unproved,
                            .effort = search->effort};
    list.most = (size_t)fmax(LEAST_LISTED, fmin(MOST_LISTED, LISTED_WORK / pow(n, 3)));
    gc_system_of(&list.system, network, input);
    gc_root_finder_init(&list.finder, &model.dynamics, bending_scale(&list.system));
    gc_effort_report(&search->effort, "looking for equilibria, with dense factors of order %zu", n);
    bool last_resort = until_refuted && (GC_BIT(network->model) & GC_CELLS); /* no proof follows */
    gc_locate_equilibria(&list.finder, first, (struct gc_listener){take_root, &list}, &list.effort,
                         last_resort);
    unproved->cut_short |= gc_effort_expired(&list.effort);
    if (list.count > 0)
        write_proof(&certificate->proof, &list);
    else
        explain_none(&list);
    return list.count;
}

size_t gc_search_equilibria(struct gc_search *search, struct gc_certificate *certificate,
                            const struct gc_vector *start, bool until_refuted,
                            struct gc_unproved *unproved)
{
    return search_list(search, certificate, start, until_refuted, false, unproved);
}

enum gc_verdict gc_prove_equilibria(struct gc_search *search, struct gc_certificate *certificate,
                                    const struct gc_vector *start, struct gc_unproved *unproved)
{
    for (bool hasty = gc_state_length(&certificate->network) >= HASTY_ORDER;; hasty = false) {
        gc_unproved_clear(unproved);
        if (search_list(search, certificate, start, false, hasty, unproved) == 0)
            return GC_UNDECIDED;
        enum gc_verdict verdict = gc_submit(search, certificate, GC_PROVED);
        if (verdict == GC_PROVED || !hasty)
            return verdict;
    }
}
