#include "certify/commands/command.h"

#include "formats/write/certificate.h"

#include <stdlib.h>

static int run(struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0};
    if (!gammacert_read_weights(&handle, call->file, &call->options) ||
        !gc_network_save(&handle.certificate.network, call->output, &handle.why))
        return gc_report_error(call, handle.why.text);
    fprintf(stderr, "read: %s\n", handle.description);
    return EXIT_SUCCESS;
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
