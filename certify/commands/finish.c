/* The end of a command: the timer stops before anything is printed. */
#include "certify/commands/command.h"

int gc_report(const struct gc_call *call, const struct gammacert *handle, const char *input,
              const char *saved)
{
    gc_end_work();
    gc_print_verdict(call, handle, input, saved);
    return gc_verdict_exit_code(handle->verdict);
}

int gc_report_error(const struct gc_call *call, const struct gc_reason *why)
{
    return gc_report(call, &(struct gammacert){.why = *why}, NULL, NULL);
}
