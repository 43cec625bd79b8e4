/* What a certificate's proof consists of. */
#include "certify/report/sections.h"

#include "certify/search/instability/instability.h"
#include "formats/read/reading.h"
#include "formats/real.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LISTED_ENTRIES = 12, LISTED_NEURONS = 100, LISTED_EQUILIBRIA = 50 };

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
    if (blamed.n < network->W.rows && network->parts.n == 0) {
        GC_SCOPED(gc_matrix) among = {0};
        GC_FREED uint32_t *place = gc_allocate(network->W.rows, sizeof *place);
        gc_matrix_select(&among, &network->W, &blamed, place);
        gc_heatmap_write(
            file, "The weights among them, rounded", &among,
            &(struct gc_heatmap_axes){"to neuron", "from neuron", blamed.at, network->labels});
    }
}

static void show_equilibria(FILE *file, const json_t *list, const struct gc_network *network)
{
    size_t count = json_array_size(list), n = gc_state_length(network);
    gc_page_section(file, "The enclosed equilibria", true);
    gc_page_paragraph(
        file,
        "Each box holds exactly one equilibrium, and there may be others. Stable means "
        "locally exponentially stable. The centres are rounded here%s.",
        network->model == GC_LSTM ? ", and list h before c" : "");
    for (size_t e = 0; e < count && e < LISTED_EQUILIBRIA; e++) {
        const json_t *box = json_array_get(list, e), *state = json_object_get(box, "state");
        struct gc_reason words =
            gc_words("within %.2g of ", json_number_value(json_object_get(box, "radius")));
        for (size_t i = 0; i < n && i < LISTED_ENTRIES; i++)
            gc_append(&words, "%s%.6g", i ? ", " : "(",
                      json_number_value(json_array_get(state, i)));
        gc_append(&words, "%s)", n > LISTED_ENTRIES ? ", ..." : "");
        gc_page_row(file, json_string_value(json_object_get(box, "stability")), words.text);
    }
    if (count > LISTED_EQUILIBRIA)
        gc_page_paragraph(file, "The certificate has %zu more.", count - LISTED_EQUILIBRIA);
}

static void show_numbers(FILE *file, const char *keyword, const struct gc_vector *numbers)
{
    size_t count = gc_vector_is_constant(numbers) ? 1 : numbers->n;
    struct gc_reason words = {""};
    for (size_t i = 0; i < count && i < LISTED_ENTRIES; i++)
        gc_append_item(&words, ", ", "%s", gc_number_brief(&numbers->at[i]).text);
    if (count > LISTED_ENTRIES)
        gc_append(&words, " and %zu more", count - LISTED_ENTRIES);
    gc_append(&words, "%s", count < numbers->n ? " throughout" : "");
    gc_page_row(file, keyword, words.text);
}

/* A proof that is no one multiplier, line by line. */
static void show_parts(FILE *file, const struct gc_parts *parts)
{
    if (parts->n == 0)
        return;
    gc_page_section(file, "The parts of the proof", true);
    gc_page_paragraph(file,
                      "They have the names of the certificate's lines, and are rounded here.");
    for (const struct gc_part *part = parts->at; part < parts->at + parts->n; part++) {
        if (part->word[0])
            gc_page_row(file, part->keyword, part->word);
        if (part->numbers.n > 0)
            show_numbers(file, part->keyword, &part->numbers);
    }
    for (const struct gc_part *part = parts->at; part < parts->at + parts->n; part++) {
        if (part->matrix.rows > 0)
            gc_heatmap_write(file, part->keyword, &part->matrix,
                             &(struct gc_heatmap_axes){"row", "column"});
    }
}

static const char *kind_of_failure(const struct gc_parts *parts)
{
    if (gc_part(parts, "fold")->keyword)
        return "A fold: feedback among these neurons is positive, and stronger than their leak.";
    if (gc_part(parts, "flip")->keyword)
        return "A flip: a deviation of these neurons changes its sign at each step, and grows.";
    return "At the listed slopes, a deviation along the listed direction grows. It may oscillate.";
}

/* For a proof of instability at some input. */
static void show_failure(FILE *file, const struct gc_certificate *certificate)
{
    GC_SCOPED(gc_vector) input = {0}, start = {0};
    if (!gc_failing_input(&input, &start, certificate))
        return;
    gc_page_section(file, "How it fails", false);
    gc_page_paragraph(file,
                      "%s This input has an unstable equilibrium, and the start is beside it.",
                      kind_of_failure(&certificate->proof.parts));
    show_numbers(file, "input", &input);
    show_numbers(file, "start", &start);
}

void gc_show_proof(FILE *file, const struct gammacert *handle,
                   const struct gammacert_options *limits)
{
    const struct gc_certificate *certificate = &handle->certificate;
    json_t *equilibria = gc_equilibria_json(certificate);
    if (handle->verdict == GC_REFUTED)
        show_blame(file, certificate);
    if (equilibria)
        show_equilibria(file, equilibria, &certificate->network);
    if (gc_part(&certificate->claim.parts, "upper")->keyword) {
        gc_page_section(file, "The bounds on the slopes, at this input", true);
        show_numbers(file, "lower", gc_numbers(&certificate->claim.parts, "lower"));
        show_numbers(file, "upper", gc_numbers(&certificate->claim.parts, "upper"));
    }
    if (certificate->claim.condition->decide && !equilibria)
        show_parts(file, &certificate->proof.parts);
    if (!certificate->claim.condition->decide && handle->verdict == GC_PROVED)
        show_multiplier(file, certificate, limits);
    show_failure(file, certificate);
    json_decref(equilibria);
}
