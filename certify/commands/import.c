#include "certify/commands/command.h"

#include "formats/write/certificate.h"

#include <stdlib.h>

static int run(struct gc_call *call)
{
    struct gammacert handle = {0};
    bool ok = gammacert_read_weights(&handle, call->operands[0], &call->options) &&
              gc_network_save(&handle.certificate.network, call->output, &handle.why);
    if (ok)
        fprintf(stderr, "read: %s\n", handle.description);
    gc_handle_clear(&handle);
    return ok ? EXIT_SUCCESS : gc_report_error(call, &handle.why);
}

const struct gc_command gc_import_command = {
    "import",
    "WEIGHTS",
    "print the exact network as it was read",
    "Prints the network exactly as it was read, as a network file. Any command takes such a file "
    "as\n"
    "WEIGHTS, and gammacert-verify takes it as --network.\n",
    "  gammacert import edges.csv --activation tanh > net.txt\n",
    1,
    1,
    GC_NETWORK_OPTIONS | GC_OUTPUT_OPTION,
    .run = run,
};
