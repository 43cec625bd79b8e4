#include "certify/commands/simulated.h"

#include "certify/report/report.h"

static int run(struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0};
    GC_SCOPED(gc_simulation) simulation = {0};
    struct gc_reason missing, why;
    struct gc_output page;
    gc_load_verified(&handle, call);
    gc_end_work();
    if (!gc_is_settled(handle.verdict)) {
        fprintf(stderr, "%s: %s\n", gc_verdict_name(handle.verdict), handle.why.text);
        return gc_verdict_exit_code(handle.verdict);
    }
    if (!gc_output_open(&page, call->output, &why))
        return gc_report_error(call, why.text);
    bool simulated = gc_simulate_verdict(&simulation, call, &handle, NULL, &missing);
    gc_write_report(page.file, &handle, call->file, simulated ? &simulation : NULL, missing.text,
                    &call->options);
    if (!gc_output_close(&page, true, &why))
        return gc_report_error(call, why.text);
    call->saved = call->output ? call->output : "-";
    gc_report(call, &handle);
    return gc_simulated_exit_code(&handle, &simulation);
}

const struct gc_command gc_report_command = {
    "report",
    "CERT",
    "show a certificate as one HTML page",
    "Verifies a certificate, and writes a page with its theorem, its proof or the neurons to "
    "blame,\n"
    "trajectories and equilibria, the weights and their spectrum. The exit code is that of the\n"
    "verdict. A certificate that does not verify gets no page.\n",
    "  gammacert report net.cert -o report.html\n",
    1,
    1,
    GC_LIMIT_OPTIONS | GC_OUTPUT_OPTION,
    .run = run,
};
