/* A simulation as plots and as a table. */
#include "certify/simulate/simulate.h"

#include <csv.h>
#include <math.h>
#include <string.h>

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

static void plot_states(struct gc_plot *plot, const struct gc_simulation *simulation)
{
    const struct gc_network *network = simulation->model.network;
    *plot = over_time(simulation,
                      network->W.rows > GC_SHOWN_NEURONS
                          ? "The neurons that move most, from the first start"
                          : "The neurons, from the first start",
                      "state");
    for (size_t p = 0; p < simulation->shown_count; p++) {
        struct gc_reason name = gc_neuron_name(network, simulation->shown[p]);
        if (network->label_count == 0)
            gc_say(&name, "neuron %s", name.text);
        gc_points_append(gc_plot_add(plot, name.text, GC_LINE, (int)p), &simulation->states[p], 1);
    }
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
        plot_states, plot_distance, plot_lyapunov, plot_twin};
    struct gc_figure figure = {0};
    for (size_t k = 0; k < GC_COUNT(makers); k++) {
        makers[k](&figure.plot[figure.count], simulation);
        figure.count += figure.plot[figure.count].count > 0;
    }
    return figure;
}

/* No label can act as a spreadsheet's formula. */
static void write_header(FILE *csv, char *const *labels, size_t n)
{
    fputs("start,time", csv);
    for (size_t i = 0; !labels && i < n; i++)
        fprintf(csv, ",x%zu", i + 1);
    for (size_t i = 0; labels && i < n; i++) {
        GC_FREED char *cell = gc_printed("%s%s", strchr("=+-@", *labels[i]) ? "'" : "", labels[i]);
        putc(',', csv);
        csv_fwrite(csv, cell, strlen(cell));
    }
    putc('\n', csv);
}

void gc_write_run(FILE *csv, size_t k, const struct gc_run *run, char *const *labels)
{
    if (k == 0)
        write_header(csv, labels, run->n);
    for (size_t s = 0; s < run->count; s++) {
        fprintf(csv, "%zu,%.15g", k + 1, run->t[s]);
        for (size_t i = 0; i < run->n; i++)
            fprintf(csv, ",%.15g", run->x[s * run->n + i]);
        putc('\n', csv);
    }
}
