/* The gammacert program: finds the command, and runs it. */
#include "certify/commands/command.h"

#include <stdlib.h>
#include <string.h>

static const struct gc_command *const commands[] = {
    &gc_decide_command,     &gc_equilibria_command,
    &gc_certify_command,    &gc_check_command,
    &gc_verify_command,     &gc_show_command,
    &gc_conditions_command, &gc_margin_command,
    &gc_import_command,     &gc_simulate_command,
    &gc_report_command,     &gc_generate_command,
    &gc_sweep_command,      NULL,
};

static const struct gc_command *find_command(const char *name, struct gc_reason *why)
{
    const char *names[GC_COUNT(commands)] = {0};
    for (size_t k = 0; commands[k]; k++)
        names[k] = commands[k]->name;
    int chosen = gc_choose(names, name, "command", why);
    return chosen < 0 ? NULL : commands[chosen];
}

static int run(struct gc_call *call, int count, char **words)
{
    static const char *const asks_help[] = {"--help", "-h", "help", NULL};
    struct gc_reason why;
    if (count == 0) {
        gc_print_overview(stderr, commands);
        return gc_verdict_exit_code(GC_ERROR);
    }
    if (count == 1 && strcmp(words[0], "--version") == 0)
        return puts("gammacert " GC_VERSION) < 0 ? gc_verdict_exit_code(GC_ERROR) : EXIT_SUCCESS;
    call->help = gc_name_index(asks_help, words[0]) >= 0 && count <= 2;
    if (call->help && count == 1) {
        gc_print_overview(stdout, commands);
        return EXIT_SUCCESS;
    }
    call->command = find_command(words[call->help], &why);
    if (!call->command)
        call->json = gc_name_index((const char *const *)words, "--json") >= 0;
    if (!call->command || !(call->help || (gc_parse_arguments(call, count, words, &why) &&
                                           gc_prepare_process(call, &why))))
        return gc_report_error(call, why.text);
    if (!call->help)
        return call->command->run(call);
    gc_print_help(call->command);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    struct gc_call call = {0};
    int exit_code = run(&call, argc - 1, argv + 1);
    free(call.operands);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return exit_code;
    fputs("error: cannot write standard output\n", stderr);
    return gc_verdict_exit_code(GC_ERROR);
}
