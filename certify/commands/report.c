#include "certify/commands/command.h"

#include "certify/report/report.h"
#include "formats/write/output.h"

static int write_page(const struct gc_call *call, struct gammacert *handle)
{
    const char *input = call->operands[0];
    struct gc_simulation simulation = {0};
    struct gc_reason missing, why;
    struct gc_output page;
    if (!gc_output_open(&page, call->output, &why))
        return gc_report_error(call, &why);
    bool simulated = gc_simulate_verdict(&simulation, call, handle, NULL, &missing);
    gc_write_report(page.file, handle, input, simulated ? &simulation : NULL, missing.text,
                    &call->options);
    int exit_code;
    if (gc_output_close(&page, true, &why)) {
        gc_report(call, handle, input, call->output ? call->output : "-");
        exit_code = gc_simulated_exit_code(handle, &simulation);
    } else {
        exit_code = gc_report_error(call, &why);
    }
    gc_simulation_clear(&simulation);
    return exit_code;
}

static int run(struct gc_call *call)
{
    struct gammacert handle = {0};
    const char *input = call->operands[0];
    if (gc_start_timer(call, input, 0, &handle.why) && gammacert_read_certificate(&handle, input))
        gammacert_verify(&handle, NULL, &call->options);
    int exit_code = gc_verdict_exit_code(handle.verdict);
    gc_end_work();
    if (handle.verdict == GC_PROVED || handle.verdict == GC_REFUTED)
        exit_code = write_page(call, &handle);
    else
        fprintf(stderr, "%s: %s\n", gc_verdict_name(handle.verdict), handle.why.text);
    gc_handle_clear(&handle);
    return exit_code;
}

const struct gc_command gc_report_command = {
    "report",
    "CERT",
    "show a certificate as one HTML page",
    "Verifies a certificate, and writes a page with its theorem, its Γ or the neurons to blame,\n"
    "trajectories, the weights and their spectrum. The exit code is that of the verdict. A\n"
    "certificate that does not verify gets no page.\n",
    "  gammacert report net.cert -o report.html\n",
    1,
    1,
    GC_LIMIT_OPTIONS | GC_OUTPUT_OPTION,
    .run = run,
};
