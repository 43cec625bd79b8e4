/* A simulation as plots and as a table. */
#include "certify/simulate/simulate.h"

#include <csv.h>
#include <math.h>
#include <string.h>

enum { ENDING = 120 }; /* samples that show the shape of an oscillation */

/* Time is logarithmic where half of all steps fall in the first hundredth of the run. */
static struct gc_plot over_time(const struct gc_simulation *simulation, const char *title,
                                const char *quantity)
{
    const struct gc_points *first = &simulation->states[0];
    return (struct gc_plot){
        title,
        {simulation->model.dynamics.discrete ? "step" : "time",
         first->n > 8 && first->at[first->n / 2].x < first->at[first->n - 1].x / 100},
        {quantity}};
}

static bool has_neuron_states(const struct gc_network *network)
{
    return !(GC_BIT(network->model) & (GC_LURE_SYSTEMS | GC_BIT(GC_LSTM)));
}

/* Where no label names it. */
static struct gc_reason column_name(const struct gc_network *network, size_t i)
{
    size_t n = network->W.rows;
    if (network->model == GC_LSTM)
        return gc_words("%c%zu", i < n ? 'h' : 'c', (i < n ? i : i - n) + 1);
    return gc_words("x%zu", i + 1);
}

struct gc_reason gc_state_name(const struct gc_network *network, size_t i)
{
    if (!has_neuron_states(network))
        return column_name(network, i);
    return gc_words("%s%s", network->label_count ? "" : "neuron ", gc_neuron_name(network, i).text);
}

static void plot_states(struct gc_plot *plot, const struct gc_simulation *simulation)
{
    const struct gc_network *network = simulation->model.network;
    static const char *const titles[2][2] = {
        {"The state, from the first start", "The states that move most, from the first start"},
        {"The neurons, from the first start", "The neurons that move most, from the first start"}};
    bool some = simulation->model.dynamics.n > GC_SHOWN_NEURONS;
    *plot = over_time(simulation, titles[has_neuron_states(network)][some], "state");
    for (size_t p = 0; p < simulation->shown_count; p++) {
        struct gc_reason name = gc_state_name(network, simulation->shown[p]);
        gc_points_append(gc_plot_add(plot, name.text, GC_LINE, (int)p), &simulation->states[p], 1);
    }
}

/* The borrowed end of a curve from the first start, if that oscillates for much longer; or none. */
static struct gc_points ending(const struct gc_simulation *simulation, const struct gc_points *all)
{
    size_t count = simulation->model.dynamics.discrete ? ENDING / 4 : ENDING;
    if (simulation->outcome[0].fate != GC_OSCILLATING || all->n < 3 * count)
        return (struct gc_points){0};
    return (struct gc_points){count, all->at + all->n - count};
}

static void plot_ending(struct gc_plot *plot, const struct gc_simulation *simulation)
{
    *plot = over_time(simulation, "The end of that run", "state");
    plot->x.logarithmic = false;
    for (size_t p = 0; p < simulation->shown_count; p++) {
        struct gc_points end = ending(simulation, &simulation->states[p]);
        struct gc_reason name = gc_state_name(simulation->model.network, simulation->shown[p]);
        if (end.n > 0)
            gc_points_append(gc_plot_add(plot, name.text, GC_LINE, (int)p), &end, 1);
    }
}

/* With one state, both axes would be the same; then each equilibrium lies at the end of time. */
static void mark_equilibria(struct gc_plot *plot, const struct gc_simulation *simulation,
                            double end)
{
    static const struct {
        const char *label;
        enum gc_stroke stroke;
        int colour;
    } marks[] = {{"seen, not proved", GC_DOTS, GC_BLACK},
                 {"proved unstable", GC_BOLD_CROSSES, GC_RED},
                 {"proved stable", GC_BOLD_DOTS, GC_GREEN}};
    for (size_t m = 0; m < GC_COUNT(marks); m++) {
        struct gc_points *points = NULL;
        for (size_t e = 0; e < simulation->equilibrium_count; e++) {
            const struct gc_equilibrium *at = &simulation->equilibria[e];
            if ((at->box ? 1U + at->box->stable : 0) != m)
                continue;
            if (!points)
                points = gc_plot_add(plot, marks[m].label, marks[m].stroke, marks[m].colour);
            gc_points_add(points,
                          simulation->model.dynamics.n > 1 ? at->x[simulation->plane[0]] : end,
                          at->x[simulation->plane[1]]);
        }
    }
}

/* For a certificate that is about equilibria. */
static void plot_plane(struct gc_plot *plot, const struct gc_simulation *simulation)
{
    double end = 0;
    *plot = (struct gc_plot){
        "Trajectories and equilibria", over_time(simulation, "", "").x, {simulation->axis[1].text}};
    if (simulation->model.dynamics.n > 1)
        plot->x = (struct gc_axis){simulation->axis[0].text};
    if (simulation->enclosed_count == 0 && simulation->source != GC_INPUT_OF_FAILURE)
        return;
    for (size_t k = 0; k < simulation->plan.starts && k < GC_SHOWN_STARTS; k++) {
        const struct gc_outcome_of_start *outcome = &simulation->outcome[k];
        gc_points_append(gc_plot_add(plot, k ? NULL : "simulated, by start", GC_LINE, GC_SKY),
                         &outcome->path, 1);
        end = fmax(end, outcome->end);
    }
    struct gc_points orbit = ending(simulation, &simulation->outcome[0].path);
    if (orbit.n > 0)
        gc_points_append(gc_plot_add(plot, "end of the first", GC_LINE, GC_PURPLE), &orbit, 1);
    mark_equilibria(plot, simulation, end);
}

/* One curve for each start, relative to its first value on a logarithmic axis. */
static double plot_starts(struct gc_plot *plot, const struct gc_simulation *simulation,
                          bool lyapunov)
{
    double end = 0;
    for (size_t k = 0; k < simulation->plan.starts && k < GC_SHOWN_STARTS; k++) {
        const struct gc_outcome_of_start *outcome = &simulation->outcome[k];
        const struct gc_points *curve = lyapunov ? &outcome->lyapunov : &outcome->distance;
        if (curve->n < 2 || (plot->y.logarithmic && !(curve->at[0].y > 0)))
            continue;
        struct gc_points *drawn =
            gc_plot_add(plot, plot->count ? NULL : "simulated, by start", GC_LINE, GC_BLUE);
        gc_points_append(drawn, curve, plot->y.logarithmic ? 1 / curve->at[0].y : 1);
        while (plot->y.logarithmic && drawn->n > 2 && drawn->at[drawn->n - 1].y < 1e-12)
            drawn->n--;
        end = fmax(end, drawn->at[drawn->n - 1].x);
    }
    return end;
}

static void plot_distance(struct gc_plot *plot, const struct gc_simulation *simulation)
{
    *plot = over_time(simulation, "Distance from the equilibrium", "relative to the start");
    plot->y.logarithmic = true;
    double end = plot_starts(plot, simulation, false);
    if (plot->count == 0 || !(simulation->constant > 0))
        return;
    struct gc_points *bound = gc_plot_add(plot, "proved bound", GC_DASHED, GC_RED);
    for (int k = 0; k <= 100; k++) {
        double t = plot->x.logarithmic ? end * pow(10, (k - 100) * 0.06) : end * k / 100;
        gc_points_add(bound, t, simulation->constant * exp(-simulation->rate * t));
    }
}

static void plot_lyapunov(struct gc_plot *plot, const struct gc_simulation *simulation)
{
    bool energy = simulation->lyapunov.kind == GC_ENERGY;
    *plot = over_time(simulation, "The certificate's Lyapunov function",
                      energy ? "energy" : "relative to the start");
    plot->y.logarithmic = !energy;
    plot_starts(plot, simulation, true);
}

static void plot_twin(struct gc_plot *plot, const struct gc_simulation *simulation)
{
    const struct gc_points *u = &simulation->twin_field, *mapped = &simulation->twin_static;
    *plot = (struct gc_plot){"One neuron in both models", {"time"}, {"local field"}};
    if (u->n == 0)
        return;
    gc_points_append(gc_plot_add(plot, "local-field u", GC_LINE, GC_BLUE), u, 1);
    gc_points_append(gc_plot_add(plot, "static Wx + q", GC_DOTS, GC_RED), mapped, 1);
}

struct gc_figure gc_simulation_figure(const struct gc_simulation *simulation)
{
    static void (*const makers[])(struct gc_plot *, const struct gc_simulation *) = {
        plot_states, plot_ending, plot_plane, plot_distance, plot_lyapunov, plot_twin};
    struct gc_figure figure = {0};
    for (size_t k = 0; k < GC_COUNT(makers); k++) {
        makers[k](&figure.plot[figure.count], simulation);
        figure.count += figure.plot[figure.count].count > 0;
    }
    return figure;
}

/* No label can act as a spreadsheet's formula. */
static void write_header(FILE *csv, const struct gc_network *network, size_t n)
{
    char *const *labels = has_neuron_states(network) ? network->labels : NULL;
    fputs("start,time", csv);
    for (size_t i = 0; !labels && i < n; i++)
        fprintf(csv, ",%s", column_name(network, i).text);
    for (size_t i = 0; labels && i < n; i++) {
        GC_FREED char *cell = gc_printed("%s%s", strchr("=+-@", *labels[i]) ? "'" : "", labels[i]);
        putc(',', csv);
        csv_fwrite(csv, cell, strlen(cell));
    }
    putc('\n', csv);
}

void gc_write_run(FILE *csv, size_t k, const struct gc_run *run, const struct gc_network *network)
{
    if (k == 0)
        write_header(csv, network, run->n);
    for (size_t s = 0; s < run->count; s++) {
        fprintf(csv, "%zu,%.15g", k + 1, run->t[s]);
        for (size_t i = 0; i < run->n; i++)
            fprintf(csv, ",%.15g", run->x[s * run->n + i]);
        putc('\n', csv);
    }
}
