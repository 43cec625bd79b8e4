/* A network's matrices as pictures, and the eigenvalues of the one that matters most. */
#include "certify/report/sections.h"

#include "certify/simulate/simulate.h"
#include "solvers/linalg/spectrum.h"

#include <math.h>
#include <stdlib.h>

static void show_spectrum(FILE *file, const struct gc_sparse *W, const char *name)
{
    GC_FREED double *real = gc_reals(W->n, 0), *imaginary = gc_reals(W->n, 0);
    double radius = 0, right = -INFINITY;
    size_t count = gc_spectrum(real, imaginary, W);
    struct gc_reason title =
        gc_words("%s eigenvalues of %s", count == W->n ? "The" : "Some outer", name);
    GC_SCOPED(gc_plot) plot = {title.text, {"real part"}, {"imaginary part"}};
    struct gc_points *points = gc_plot_add(&plot, "eigenvalue", GC_DOTS, GC_BLUE);
    for (size_t k = 0; k < count; k++) {
        radius = fmax(radius, hypot(real[k], imaginary[k]));
        right = fmax(right, real[k]);
    }
    for (size_t k = 0; k < count; k++) /* rounding errors would otherwise set the scale */
        gc_points_add(points, fabs(real[k]) < 1e-9 * radius ? 0 : real[k],
                      fabs(imaginary[k]) < 1e-9 * radius ? 0 : imaginary[k]);
    if (count == W->n)
        gc_page_paragraph(
            file,
            "The spectral radius of %s is about %.4g, and the largest real part about "
            "%.4g. The verdict rests on neither.",
            name, radius, right);
    else if (count > 0)
        gc_page_paragraph(
            file, "The whole spectrum of %s is too large to find. Its radius is roughly %.2g.",
            name, radius);
    else
        gc_page_paragraph(file, "No eigenvalue of %s could be estimated quickly.", name);
    if (count > 0)
        gc_plots_write(file, &plot, 1);
}

static void show_exact_spectrum(FILE *file, const struct gc_matrix *exact, const char *name)
{
    struct gc_sparse W;
    if (gc_matrix_in_doubles(&W, exact))
        show_spectrum(file, &W, name);
    free(W.value);
}

static const struct gc_matrix *matrix(const struct gc_network *network, const char *keyword)
{
    return &gc_part(&network->parts, keyword)->matrix;
}

static void show_system(FILE *file, const struct gc_network *network)
{
    gc_heatmap_write(file, "A", matrix(network, "A"),
                     &(struct gc_heatmap_axes){"to state", "from state"});
    gc_heatmap_write(file, "B", matrix(network, "B"),
                     &(struct gc_heatmap_axes){"to state", "from neuron"});
    gc_heatmap_write(file, "C", matrix(network, "C"),
                     &(struct gc_heatmap_axes){"to neuron", "from state"});
    if (gc_has_feedthrough(network))
        gc_heatmap_write(file, "D", &network->W,
                         &(struct gc_heatmap_axes){"to neuron", "from neuron"});
    show_exact_spectrum(file, matrix(network, "A"), "A");
}

static void show_cell(FILE *file, const struct gc_network *network)
{
    gc_heatmap_write(file, "The weights of the candidate", &network->W,
                     &(struct gc_heatmap_axes){"to neuron", "from neuron"});
    gc_heatmap_write(file,
                     network->model == GC_GRU ? "The weights of the gates: reset, then update"
                                              : "The weights of the gates: input, forget, output",
                     matrix(network, "gates"), &(struct gc_heatmap_axes){"to gate", "from neuron"});
}

static void show_network(FILE *file, const struct gc_network *network)
{
    const struct gc_heatmap_axes axes = {"to neuron", "from neuron", NULL, network->labels};
    bool delayed = network->model == GC_DELAYED_FIELD;
    GC_SCOPED(gc_matrix) effective = {0};
    gc_heatmap_write(file, delayed ? "The weights without a delay" : "The weights", &network->W,
                     &axes);
    if (delayed)
        gc_heatmap_write(file, "The delayed weights", matrix(network, "delayed"), &axes);
    show_exact_spectrum(file, gc_acting_weights(&effective, network), delayed ? "their sum" : "W");
}

void gc_show_weights(FILE *file, const struct gc_network *network)
{
    size_t nonzeros = network->W.nonzeros, rows = network->W.rows;
    for (size_t p = 0; p < network->parts.n; p++) {
        nonzeros += network->parts.at[p].matrix.nonzeros;
        rows = (size_t)fmax(rows, network->parts.at[p].matrix.rows);
    }
    bool cell = GC_BIT(network->model) & GC_CELLS;
    gc_page_section(file, cell ? "Weights" : "Weights and spectrum", false);
    gc_page_paragraph(
        file, "Nonzero weights: %zu.%s", nonzeros,
        rows > GC_MOST_CELLS
            ? " Each cell of the picture shows the total size of many, with the sign of their sum."
            : "");
    if (cell)
        show_cell(file, network);
    else if (GC_BIT(network->model) & GC_LURE_SYSTEMS)
        show_system(file, network);
    else
        show_network(file, network);
}
