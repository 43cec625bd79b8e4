/* Networks, Lur'e systems and gated cells in the one form Ax + B phi(Cx + q) + r. */
#include "claim_equilibria.h"

/* The arguments of a cell's unit. Those before STATE are rows of `gates` and of the weights. */
enum { RESET, UPDATE, RECURRENT, GRU_STATE, GRU_INPUT };
enum { ENTRY, FORGET, EXIT, CANDIDATE, MEMORY };
enum { NEXT_H, NEXT_C };

#define ONE GC_POINT(&gc_one)

bool gc_has_system(const struct gc_network *net, struct gc_reason *why)
{
    if (!(GC_BIT(net->model) & (GC_UNDELAYED | GC_CELLS)))
        return gc_fail(why, "the equilibria of the %s model cannot be enclosed",
                       gc_model_names[net->model]);
    if (gc_has_feedthrough(net))
        return gc_fail(why, "the equilibria of a system with a feedthrough D cannot be enclosed");
    if (!(GC_BIT(net->activation) & gc_enclosed.members))
        return gc_fail(why, "enclosing an equilibrium needs %s", gc_enclosed.words);
    return true;
}

/* Appends `count` entries of v, from entry `first` on. */
static void push_entries(struct gc_vector *out, const struct gc_vector *v, size_t first,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        gc_vector_push(out, gc_vector_entry(v, first + i));
}

static void push_rows(struct gc_matrix *out, const struct gc_matrix *A)
{
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            gc_matrix_push(out, A->index[k], &A->value[k]);
        gc_matrix_end_row(out);
    }
}

/* A = 0, B = I, and C stacks the gates, the weights and the unit's own h or c. */
static void build_cell(struct gc_system *out, const struct gc_vector *input,
                       const struct gc_vector *zeros)
{
    const struct gc_network *net = out->network;
    size_t N = net->W.rows, n = gc_state_length(net);
    gc_matrix_diagonal(&out->A, n, zeros);
    gc_matrix_diagonal(&out->B, n, &gc_ones);
    gc_matrix_init(&out->C, n);
    push_rows(&out->C, &gc_part(&net->parts, "gates")->matrix);
    push_rows(&out->C, &net->W);
    for (size_t i = 0; i < N; i++) {
        gc_matrix_push(&out->C, n - N + i, &gc_one);
        gc_matrix_end_row(&out->C);
    }
    while (out->C.rows < GC_MOST_ARGUMENTS * N)
        gc_matrix_end_row(&out->C);

    push_entries(&out->q, input, 0, 2 * N);
    if (net->model == GC_GRU) { /* the input has the order r, z, n */
        push_entries(&out->q, &gc_part(&net->parts, "bias")->numbers, 0, N);
        push_entries(&out->q, zeros, 0, N);
        push_entries(&out->q, input, 2 * N, N);
    } else { /* it has the order i, f, g, o */
        push_entries(&out->q, input, 3 * N, N);
        push_entries(&out->q, input, 2 * N, N);
        push_entries(&out->q, zeros, 0, N);
    }
    push_entries(&out->r, zeros, 0, n);
}

/* The input of a field is r, once it is scaled like the weights. That of the others is q. */
static void build_lure(struct gc_system *out, const struct gc_vector *input,
                       const struct gc_vector *zeros)
{
    const struct gc_network *net = out->network;
    bool field = net->model == GC_LOCAL_FIELD || net->model == GC_DISCRETE_FIELD;
    GC_SCOPED(gc_lure) lure = {0};
    gc_lure_of(&lure, net);
    *out = (struct gc_system){net, out->discrete, lure.A, lure.B, lure.C};
    lure.A = lure.B = lure.C = (struct gc_matrix){0};
    push_entries(&out->q, field ? zeros : input, 0, out->C.rows);
    push_entries(&out->r, field ? input : zeros, 0, out->A.rows);
    if (net->model == GC_LOCAL_FIELD)
        gc_vector_combine(&out->r, &out->r, gc_number_divide, &net->parameter[GC_TAU]);
    if (net->model == GC_DISCRETE_FIELD)
        gc_vector_combine(&out->r, &out->r, gc_number_multiply, &net->parameter[GC_LEAK]);
}

void gc_system_of(struct gc_system *out, const struct gc_network *net,
                  const struct gc_vector *input)
{
    struct gc_number zero = gc_zero;
    *out = (struct gc_system){net, GC_BIT(net->model) & GC_MAPS};
    (GC_BIT(net->model) & GC_CELLS ? build_cell : build_lure)(out, input,
                                                              &(struct gc_vector){1, &zero});
}

void gc_system_clear(struct gc_system *system)
{
    gc_matrix_clear(&system->A);
    gc_matrix_clear(&system->B);
    gc_matrix_clear(&system->C);
    gc_vector_clear(&system->q);
    gc_vector_clear(&system->r);
}

void gc_unit_clear(struct gc_unit *unit)
{
    for (size_t k = 0; k < GC_MOST_ARGUMENTS; k++) {
        gc_interval_clear(&unit->argument[k]);
        for (size_t o = 0; o < GC_MOST_RESULTS; o++)
            gc_interval_clear(&unit->slope[o][k]);
    }
    for (size_t o = 0; o < GC_MOST_RESULTS; o++)
        gc_interval_clear(&unit->result[o]);
}

/* Both activations of a cell rise with a slope of at most 1, so one end of y is enough. */
static void squash(const struct gc_precision *p, struct gc_interval *out,
                   enum gc_activation activation, const struct gc_interval *y)
{
    GC_SCOPED(gc_interval) start = {0}, rise = {0};
    gc_interval_add(p, &start, GC_POINT(&y->low), GC_POINT(&gc_zero));
    gc_interval_subtract(p, &rise, y, GC_POINT(&start.low));
    gc_enclose_values(p, out, &(struct gc_neuron){activation, NULL, &gc_one}, GC_POINT(&start.low));
    gc_number_set_zero(&rise.low);
    gc_interval_add(p, out, out, &rise);
}

/* out = factor s(1 - s) for a value s of the logistic function, or factor (1 - s^2) for tanh. */
static void chain(const struct gc_precision *p, struct gc_interval *out,
                  const struct gc_interval *factor, enum gc_activation activation,
                  const struct gc_interval *s)
{
    gc_interval_multiply(p, out, s, s);
    gc_interval_subtract(p, out, activation == GC_TANH ? ONE : s, out);
    gc_interval_multiply(p, out, out, factor);
}

/* n = tanh(input + r recurrent), and h+ = n + z (h - n). */
static void enclose_gru(const struct gc_precision *p, struct gc_unit *unit, bool slopes)
{
    const struct gc_interval *y = unit->argument;
    struct gc_interval *next = &unit->result[NEXT_H], *by = unit->slope[NEXT_H];
    GC_SCOPED(gc_interval) r = {0}, z = {0}, n = {0}, gap = {0}, factor = {0};
    squash(p, &r, GC_LOGISTIC, &y[RESET]);
    squash(p, &z, GC_LOGISTIC, &y[UPDATE]);
    gc_interval_multiply(p, &n, &r, &y[RECURRENT]);
    gc_interval_add(p, &n, &n, &y[GRU_INPUT]);
    squash(p, &n, GC_TANH, &n);
    gc_interval_subtract(p, &gap, &y[GRU_STATE], &n);
    gc_interval_multiply(p, next, &z, &gap);
    gc_interval_add(p, next, next, &n);
    if (!slopes)
        return;
    gc_interval_copy(&by[GRU_STATE], &z);
    chain(p, &by[UPDATE], &gap, GC_LOGISTIC, &z);
    gc_interval_subtract(p, &factor, ONE, &z);
    chain(p, &by[GRU_INPUT], &factor, GC_TANH, &n);
    gc_interval_multiply(p, &by[RECURRENT], &by[GRU_INPUT], &r);
    gc_interval_multiply(p, &factor, &by[GRU_INPUT], &y[RECURRENT]);
    chain(p, &by[RESET], &factor, GC_LOGISTIC, &r);
}

/* c+ = f c + i g, and h+ = o tanh(c+). */
static void enclose_lstm(const struct gc_precision *p, struct gc_unit *unit, bool slopes)
{
    const struct gc_interval *y = unit->argument;
    struct gc_interval *next_c = &unit->result[NEXT_C], *c_by = unit->slope[NEXT_C];
    GC_SCOPED(gc_interval) i = {0}, f = {0}, o = {0}, g = {0}, t = {0}, h_by_c = {0};
    squash(p, &i, GC_LOGISTIC, &y[ENTRY]);
    squash(p, &f, GC_LOGISTIC, &y[FORGET]);
    squash(p, &o, GC_LOGISTIC, &y[EXIT]);
    squash(p, &g, GC_TANH, &y[CANDIDATE]);
    gc_interval_multiply(p, &t, &i, &g);
    gc_interval_multiply(p, next_c, &f, &y[MEMORY]);
    gc_interval_add(p, next_c, next_c, &t);
    squash(p, &t, GC_TANH, next_c);
    gc_interval_multiply(p, &unit->result[NEXT_H], &o, &t);
    if (!slopes)
        return;
    chain(p, &c_by[ENTRY], &g, GC_LOGISTIC, &i);
    chain(p, &c_by[FORGET], &y[MEMORY], GC_LOGISTIC, &f);
    chain(p, &c_by[CANDIDATE], &i, GC_TANH, &g);
    gc_interval_copy(&c_by[MEMORY], &f);
    chain(p, &h_by_c, &o, GC_TANH, &t);
    for (size_t k = 0; k < GC_MOST_ARGUMENTS; k++)
        gc_interval_multiply(p, &unit->slope[NEXT_H][k], &h_by_c, &c_by[k]);
    chain(p, &unit->slope[NEXT_H][EXIT], &t, GC_LOGISTIC, &o);
}

void gc_enclose_unit(const struct gc_precision *p, struct gc_unit *unit,
                     const struct gc_network *net, size_t i, bool slopes)
{
    struct gc_neuron g = gc_neuron_of(net, i);
    if (net->model == GC_GRU)
        enclose_gru(p, unit, slopes);
    else if (net->model == GC_LSTM)
        enclose_lstm(p, unit, slopes);
    else if (slopes)
        gc_enclose_slopes(p, unit->slope[0], &g, unit->argument);
    else
        gc_enclose_values(p, unit->result, &g, unit->argument);
}
