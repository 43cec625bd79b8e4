#include "certify/report/report.h"

#include "formats/real.h"
#include "formats/write/page.h"
#include "solvers/linalg/spectrum.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LISTED_ENTRIES = 12, LISTED_NEURONS = 100 };

static void show_theorem(FILE *file, const struct gc_theorem *theorem, const char *path)
{
    gc_page_section(file, "Theorem", true);
    for (size_t k = 0; k < theorem->count; k++)
        gc_page_row(file, gc_heading_names[theorem->line[k].heading], theorem->line[k].words.text);
    gc_page_paragraph(file, "This page is not the proof. The certificate is; check it with:");
    gc_page_command(file, "gammacert-verify", strcmp(path, "-") == 0 ? "CERT" : path);
}

static void list_multiplier(FILE *file, const struct gc_vector *gamma,
                            const struct gc_network *network)
{
    size_t n = network->W.rows;
    for (size_t i = 0; i < gamma->n; i++) {
        struct gc_reason name = gc_neuron_name(network, i % n);
        gc_say(&name, "%s%s%s", network->label_count ? "" : "neuron ", name.text,
               i < n ? "" : ", again");
        gc_page_row(file, name.text, gc_number_brief(&gamma->at[i]).text);
    }
}

static void plot_multiplier(FILE *file, const struct gc_vector *gamma, size_t n)
{
    const struct gc_number *most = gc_vector_extreme(gamma, 1),
                           *least = gc_vector_extreme(gamma, -1);
    bool vast = labs(gc_number_log2(most)) > 900 || labs(gc_number_log2(least)) > 900;
    bool wide = gc_real_log2(most) > gc_real_log2(least) + 6;
    GC_SCOPED(gc_plot) plot = {"Its entries, rounded for the picture",
                               {"neuron", .counting = true},
                               {vast ? "logarithm to base 2" : "value", wide && !vast}};
    for (size_t first = 0; first < gamma->n; first += n) {
        const char *label = gamma->n == n ? "entry" : first ? "second half" : "first half";
        struct gc_points *points = gc_plot_add(&plot, label, GC_DOTS, first ? GC_RED : GC_BLUE);
        for (size_t i = 0; i < n; i++) {
            const struct gc_number *x = &gamma->at[first + i];
            gc_points_add(points, i + 1, vast ? gc_real_log2(x) : gc_number_to_double(x, 0));
        }
    }
    gc_plots_write(file, &plot, 1);
}

/* As the certificate lists it, unless that is in blocks, whose scales must first be joined. */
static void show_multiplier(FILE *file, const struct gc_certificate *certificate,
                            const struct gammacert_options *limits)
{
    const struct gc_proof *proof = &certificate->proof;
    const struct gc_condition *tested = gc_certificate_tested(certificate);
    bool symmetrizer = gc_numbers(&proof->parts, "symmetrizer")->n > 0;
    bool rows = gc_numbers(&proof->parts, "multiplier")->n > 0 && !symmetrizer;
    if (!rows && !symmetrizer && tested->test == &gc_minors_test)
        return;
    struct gc_certificate own = *certificate; /* borrowed; it claims just what is tested */
    own.claim.condition = symmetrizer ? certificate->claim.condition : tested;
    GC_SCOPED(gc_parts) direct = {0};
    gc_parts_copy(&direct, &proof->parts);
    gc_part_remove(&direct, "via");
    own.proof.parts = direct;
    GC_SCOPED(gc_vector) gamma = {0};
    struct gc_reason why;
    gc_page_section(file, rows ? "The multiplier ξ" : "The multiplier Γ", true);
    if (!gc_whole_multiplier(&gamma, &own, limits, &why)) {
        gc_page_paragraph(file, "None is shown: %s.", why.text);
        return;
    }
    if (direct.n < proof->parts.n && !symmetrizer)
        gc_page_paragraph(file, "It belongs to %s, which implies the claim.", tested->name);
    if (gamma.n > 1 && gc_vector_is_constant(&gamma))
        gc_page_paragraph(file, "Every entry is %s.", gc_number_brief(gamma.at).text);
    else if (gamma.n <= LISTED_ENTRIES)
        list_multiplier(file, &gamma, &certificate->network);
    else
        plot_multiplier(file, &gamma, certificate->network.W.rows);
}

static void show_blame(FILE *file, const struct gc_certificate *certificate)
{
    const struct gc_network *network = &certificate->network;
    GC_SCOPED(gc_indices) blamed = {0};
    gc_blamed_neurons(&blamed, certificate);
    if (blamed.n == 0)
        return;
    gc_page_section(file, "The neurons to blame", true);
    gc_page_paragraph(file, "The refutation rests on %zu of the %zu neurons.", blamed.n,
                      network->W.rows);
    GC_FREED char *list = gc_copy_text("");
    for (size_t p = 0; p < blamed.n && p < LISTED_NEURONS; p++) {
        char *longer =
            gc_printed("%s%s%s", list, p ? ", " : "", gc_neuron_name(network, blamed.at[p]).text);
        free(list);
        list = longer;
    }
    gc_page_row(file, blamed.n > LISTED_NEURONS ? "the first 100" : "neurons", list);
    if (blamed.n < network->W.rows) {
        GC_SCOPED(gc_matrix) among = {0};
        GC_FREED uint32_t *place = gc_allocate(network->W.rows, sizeof *place);
        gc_matrix_select(&among, &network->W, &blamed, place);
        gc_heatmap_write(file, "The weights among them, rounded", &among, blamed.at,
                         network->labels);
    }
}

static void show_spectrum(FILE *file, const struct gc_sparse *W)
{
    GC_FREED double *real = gc_reals(W->n, 0), *imaginary = gc_reals(W->n, 0);
    double radius = 0, right = -INFINITY;
    size_t count = gc_spectrum(real, imaginary, W);
    const char *title = count == W->n ? "The eigenvalues of W" : "Some outer eigenvalues of W";
    GC_SCOPED(gc_plot) plot = {title, {"real part"}, {"imaginary part"}};
    struct gc_points *points = gc_plot_add(&plot, "eigenvalue", GC_DOTS, GC_BLUE);
    for (size_t k = 0; k < count; k++) {
        radius = fmax(radius, hypot(real[k], imaginary[k]));
        right = fmax(right, real[k]);
    }
    for (size_t k = 0; k < count; k++) /* rounding errors would otherwise set the scale */
        gc_points_add(points, fabs(real[k]) < 1e-9 * radius ? 0 : real[k],
                      fabs(imaginary[k]) < 1e-9 * radius ? 0 : imaginary[k]);
    if (count == W->n)
        gc_page_paragraph(file,
                          "The spectral radius of W is about %.4g, and the largest real part about "
                          "%.4g. The verdict rests on neither.",
                          radius, right);
    else if (count > 0)
        gc_page_paragraph(
            file, "W is too large for its whole spectrum. Its radius is roughly %.2g.", radius);
    else
        gc_page_paragraph(file, "No eigenvalue of W could be estimated quickly.");
    if (count > 0)
        gc_plots_write(file, &plot, 1);
}

static void show_weights(FILE *file, const struct gc_network *network)
{
    GC_SCOPED(gc_matrix) effective = {0};
    struct gc_sparse W;
    bool stepped = gc_network_uses(network, GC_STEP);
    gc_page_section(file, "Weights and spectrum", false);
    gc_page_paragraph(
        file, "Nonzero weights: %zu.%s", network->W.nonzeros,
        network->W.rows > GC_MOST_CELLS
            ? " Each cell of the picture shows the total size of many, with the sign of their sum."
            : "");
    gc_heatmap_write(file, "The weights", &network->W, NULL, network->labels);
    if (stepped)
        gc_build_effective(&effective, network);
    if (gc_matrix_in_doubles(&W, stepped ? &effective : &network->W))
        show_spectrum(file, &W);
    free(W.value);
}

static void show_simulation(FILE *file, const struct gc_simulation *simulation)
{
    struct gc_summary summary;
    GC_SCOPED(gc_figure) figure = gc_simulation_figure(simulation);
    gc_simulation_summary(&summary, simulation);
    for (size_t k = 0; k < summary.count; k++)
        gc_page_row(file, summary.line[k].heading, summary.line[k].words.text);
    for (size_t k = 0; k < figure.count; k++)
        gc_plots_write(file, &figure.plot[k], 1);
    if ((simulation->tags & GC_BIT(GC_EXPONENTIAL)) && simulation->rate == 0 &&
        (gc_takes_quantities(simulation->certificate->claim.condition)))
        gc_page_paragraph(file,
                          "A certificate made with --rate adds a proved bound on the distance.");
}

void gc_write_report(FILE *file, const struct gammacert *handle, const char *path,
                     const struct gc_simulation *simulation, const char *missing,
                     const struct gammacert_options *limits)
{
    struct gc_theorem theorem;
    gc_theorem_state(&theorem, &handle->certificate);
    struct gc_reason subtitle = {"Verified in exact arithmetic by gammacert " GC_VERSION "."};
    if (handle->verdict == GC_REFUTED)
        gc_append(&subtitle, " A refuted condition does not make the network unstable.");
    gc_page_open(file, gc_verdict_name(handle->verdict), theorem.headline.text, subtitle.text);
    if (simulation && simulation->contradicted)
        gc_page_alarm(file, "The simulation below contradicts this certificate.");
    show_theorem(file, &theorem, path);
    if (handle->verdict == GC_PROVED)
        show_multiplier(file, &handle->certificate, limits);
    else
        show_blame(file, &handle->certificate);
    gc_page_section(file, "Trajectories", false);
    if (simulation)
        show_simulation(file, simulation);
    else
        gc_page_paragraph(file, "There are none: %s.", missing);
    show_weights(file, &handle->certificate.network);
    gc_page_close(file);
}
