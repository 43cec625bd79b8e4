/* A simulation as plots. */
#include "certify/simulate/simulate.h"

#include <math.h>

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
    *plot = (struct gc_plot){"One neuron in both models", {"time"}, {"local field"}};
    if (simulation->twin_field.n == 0)
        return;
    gc_points_append(gc_plot_add(plot, "local-field u", GC_LINE, GC_BLUE), &simulation->twin_field,
                     1);
    gc_points_append(gc_plot_add(plot, "static Wx + q", GC_DOTS, GC_RED), &simulation->twin_static,
                     1);
}

size_t gc_simulation_plots(struct gc_plot *plots, const struct gc_simulation *simulation)
{
    static void (*const makers[GC_SIMULATION_PLOTS])(
        struct gc_plot *, const struct gc_simulation *) = {plot_states, plot_distance,
                                                           plot_lyapunov, plot_twin};
    size_t count = 0;
    for (size_t k = 0; k < GC_SIMULATION_PLOTS; k++) {
        makers[k](&plots[count], simulation);
        count += plots[count].count > 0;
    }
    return count;
}
