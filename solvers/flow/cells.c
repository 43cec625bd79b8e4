/*
 * Gated cells, as PyTorch defines them. The velocity is the step x+ - x. Where s is the logistic
 * function and each letter has its own rows of the weights and of the input q:
 *   GRU:   r, z = s(Wh + q),  n = tanh(q + r (Wh + bias)),  h+ = (1 - z) n + z h;
 *   LSTM:  i, f, o = s(Wh + q),  g = tanh(Wh + q),  c+ = f c + i g,  h+ = o tanh(c+).
 */
#include "solvers/flow/forms.h"

#include <math.h>

/* The blocks of the product Wh: first the gates, then the candidate. */
enum { RESET, UPDATE, GRU_CANDIDATE };
enum { ENTRY, FORGET, EXIT, LSTM_CANDIDATE };
/* The input of an LSTM has the last two in the other order. */
enum { INPUT_OF_CANDIDATE = 2, INPUT_OF_EXIT = 3 };

static const struct gc_curve logistic = {GC_CURVE_LOGISTIC};

/* Sets the work array to the product of all weights with h, and returns it. */
static const double *weigh_all(const struct gc_dynamics *d, const double *h)
{
    gc_rectangle_times(d->work, &d->gates, h);
    gc_dynamics_weigh(d->work + d->gates.rows.n, d, h);
    return d->work;
}

/* Adds to a row of the Jacobian what reaches unit i through one block of the product. */
static void add_path(double *row, double share, const struct gc_jacobian *J, size_t block, size_t i)
{
    const struct gc_dynamics *d = J->dynamics;
    size_t k = block * d->W.n + i;
    if (k < d->gates.rows.n)
        gc_add_sparse_row(row, share * J->left[k], &d->gates.rows, k);
    else
        gc_add_sparse_row(row, share * J->left[k], &d->W, i);
}

struct gru_unit {
    double r, z, recurrent, n;
};

static struct gru_unit gru_unit(const struct gc_dynamics *d, const double *Wh, size_t i)
{
    size_t N = d->W.n;
    struct gru_unit unit = {
        .r = gc_curve_value(&logistic, Wh[RESET * N + i] + d->input[RESET * N + i]),
        .z = gc_curve_value(&logistic, Wh[UPDATE * N + i] + d->input[UPDATE * N + i]),
        .recurrent = Wh[GRU_CANDIDATE * N + i] + d->bias[i]};
    unit.n = tanh(d->input[GRU_CANDIDATE * N + i] + unit.r * unit.recurrent);
    return unit;
}

static bool gru_velocity(double *out, const struct gc_dynamics *d, const double *h)
{
    const double *Wh = weigh_all(d, h);
    for (size_t i = 0; i < d->W.n; i++) {
        struct gru_unit unit = gru_unit(d, Wh, i);
        out[i] = (1 - unit.z) * (unit.n - h[i]);
    }
    return true;
}

/* `left` is the derivative of h+ by each entry of Wh. */
static void gru_move(struct gc_jacobian *J, const double *h)
{
    size_t N = J->dynamics->W.n;
    const double *Wh = weigh_all(J->dynamics, h);
    for (size_t i = 0; i < N; i++) {
        struct gru_unit unit = gru_unit(J->dynamics, Wh, i);
        double by_candidate = (1 - unit.z) * (1 - unit.n * unit.n);
        J->diagonal[i] = unit.z - 1;
        J->left[RESET * N + i] = by_candidate * unit.recurrent * unit.r * (1 - unit.r);
        J->left[UPDATE * N + i] = (h[i] - unit.n) * unit.z * (1 - unit.z);
        J->left[GRU_CANDIDATE * N + i] = by_candidate * unit.r;
    }
}

static void gru_times(double *out, const struct gc_jacobian *J, const double *v)
{
    size_t N = J->dynamics->W.n;
    const double *Wv = weigh_all(J->dynamics, v);
    for (size_t i = 0; i < N; i++) {
        out[i] = J->diagonal[i] * v[i];
        for (size_t block = 0; block <= GRU_CANDIDATE; block++)
            out[i] += J->left[block * N + i] * Wv[block * N + i];
    }
}

static void gru_dense(double *out, const struct gc_jacobian *J)
{
    size_t N = J->dynamics->W.n;
    for (size_t i = 0; i < N; i++) {
        out[i * N + i] = J->diagonal[i];
        for (size_t block = 0; block <= GRU_CANDIDATE; block++)
            add_path(out + i * N, 1, J, block, i);
    }
}

const struct gc_right_side gc_gru_equation = {gru_velocity, gru_move, gru_times, gru_dense};

struct lstm_unit {
    double i, f, o, g, next_c;
};

static struct lstm_unit lstm_unit(const struct gc_dynamics *d, const double *Wh, double c, size_t i)
{
    size_t N = d->W.n;
    struct lstm_unit unit = {
        .i = gc_curve_value(&logistic, Wh[ENTRY * N + i] + d->input[ENTRY * N + i]),
        .f = gc_curve_value(&logistic, Wh[FORGET * N + i] + d->input[FORGET * N + i]),
        .o = gc_curve_value(&logistic, Wh[EXIT * N + i] + d->input[INPUT_OF_EXIT * N + i]),
        .g = tanh(Wh[LSTM_CANDIDATE * N + i] + d->input[INPUT_OF_CANDIDATE * N + i])};
    unit.next_c = unit.f * c + unit.i * unit.g;
    return unit;
}

static bool lstm_velocity(double *out, const struct gc_dynamics *d, const double *x)
{
    size_t N = d->W.n;
    const double *Wh = weigh_all(d, x);
    for (size_t i = 0; i < N; i++) {
        struct lstm_unit unit = lstm_unit(d, Wh, x[N + i], i);
        out[i] = unit.o * tanh(unit.next_c) - x[i];
        out[N + i] = unit.next_c - x[N + i];
    }
    return true;
}

/* `left` is the derivative of c+ by each entry of Wh, or of h+ for the exit; `right` is dh+/dc+. */
static void lstm_move(struct gc_jacobian *J, const double *x)
{
    size_t N = J->dynamics->W.n;
    const double *Wh = weigh_all(J->dynamics, x);
    for (size_t i = 0; i < N; i++) {
        struct lstm_unit unit = lstm_unit(J->dynamics, Wh, x[N + i], i);
        double squashed = tanh(unit.next_c);
        J->diagonal[i] = -1;
        J->diagonal[N + i] = unit.f - 1;
        J->left[ENTRY * N + i] = unit.g * unit.i * (1 - unit.i);
        J->left[FORGET * N + i] = x[N + i] * unit.f * (1 - unit.f);
        J->left[EXIT * N + i] = squashed * unit.o * (1 - unit.o);
        J->left[LSTM_CANDIDATE * N + i] = unit.i * (1 - unit.g * unit.g);
        J->right[i] = unit.o * (1 - squashed * squashed);
    }
}

static const size_t into_memory[] = {ENTRY, FORGET, LSTM_CANDIDATE};
enum { PATHS_INTO_MEMORY = sizeof into_memory / sizeof *into_memory };

static void lstm_times(double *out, const struct gc_jacobian *J, const double *v)
{
    size_t N = J->dynamics->W.n;
    const double *Wv = weigh_all(J->dynamics, v);
    for (size_t i = 0; i < N; i++) {
        out[N + i] = J->diagonal[N + i] * v[N + i];
        for (size_t p = 0; p < PATHS_INTO_MEMORY; p++)
            out[N + i] += J->left[into_memory[p] * N + i] * Wv[into_memory[p] * N + i];
        out[i] =
            J->right[i] * (out[N + i] + v[N + i]) + J->left[EXIT * N + i] * Wv[EXIT * N + i] - v[i];
    }
}

static void lstm_dense(double *out, const struct gc_jacobian *J)
{
    size_t N = J->dynamics->W.n;
    for (size_t i = 0; i < N; i++) {
        double *of_h = out + i * 2 * N, *of_c = out + (N + i) * 2 * N;
        of_h[i] = -1;
        of_h[N + i] = J->right[i] * (J->diagonal[N + i] + 1);
        of_c[N + i] = J->diagonal[N + i];
        add_path(of_h, 1, J, EXIT, i);
        for (size_t p = 0; p < PATHS_INTO_MEMORY; p++) {
            add_path(of_h, J->right[i], J, into_memory[p], i);
            add_path(of_c, 1, J, into_memory[p], i);
        }
    }
}

const struct gc_right_side gc_lstm_equation = {lstm_velocity, lstm_move, lstm_times, lstm_dense};
