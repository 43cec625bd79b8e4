#include "certify/report/report.h"

#include "certify/report/sections.h"
#include "verify/claim_decision.h"

#include <string.h>

static void show_theorem(FILE *file, const struct gc_theorem *theorem, const char *path)
{
    gc_page_section(file, "Theorem", true);
    for (size_t k = 0; k < theorem->count; k++)
        gc_page_row(file, gc_heading_names[theorem->line[k].heading], theorem->line[k].words.text);
    gc_page_paragraph(file, "This page is not the proof. The certificate is; check it with:");
    gc_page_command(file, "gammacert-verify", strcmp(path, "-") == 0 ? "CERT" : path);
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

static const char *meaning_of_refutation(const struct gc_certificate *certificate)
{
    if (!gc_instability(certificate))
        return "A refuted condition does not make the network unstable.";
    if (gc_input(&certificate->claim)->n > 0)
        return "At this input no one equilibrium is stable and attracts every state. That does not "
               "say that the state grows, or how the network behaves at another input.";
    return "For some constant input, no one equilibrium is stable and attracts every state. Your "
           "own input may be another: decide --input asks about that.";
}

void gc_write_report(FILE *file, const struct gammacert *handle, const char *path,
                     const struct gc_simulation *simulation, const char *missing,
                     const struct gammacert_options *limits)
{
    struct gc_theorem theorem;
    gc_theorem_state(&theorem, &handle->certificate);
    struct gc_reason subtitle = {"Verified in exact arithmetic by gammacert " GC_VERSION "."};
    if (handle->verdict == GC_REFUTED)
        gc_append(&subtitle, " %s", meaning_of_refutation(&handle->certificate));
    gc_page_open(file, gc_verdict_name(handle->verdict), theorem.headline.text, subtitle.text);
    if (simulation && simulation->contradicted)
        gc_page_alarm(file, "The simulation below contradicts this certificate.");
    show_theorem(file, &theorem, path);
    gc_show_proof(file, handle, limits);
    gc_page_section(file, "Trajectories", false);
    if (simulation)
        show_simulation(file, simulation);
    else
        gc_page_paragraph(file, "There are none: %s.", missing);
    gc_show_weights(file, &handle->certificate.network);
    gc_page_close(file);
}
