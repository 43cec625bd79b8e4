/* gammacert-verify: checks one certificate, and prints the theorem that it proves. */
#include "audit.h"
#include "theorem.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: gammacert-verify CERT [options]\n"
    "Checks a certificate in exact arithmetic and prints the theorem that it proves.\n\n"
    "  --network FILE    the certificate must be about this network, from gammacert import\n"
    "  --condition NAME  it must prove or refute this condition\n"
    "  --require TAG     it must prove this conclusion; may be repeated\n"
    "  --rate R          it must prove at least this decay rate\n"
    "  --tolerance E     it must prove at least this tolerance: 1%, 0.01, or a network file\n"
    "  --keep-zeros      an absolute tolerance need not cover zero weights\n"
    "  --exact           check every block by exact elimination\n"
    "  --max-work N      raise the limit on work (2e11 products of words)\n"
    "  --max-memory MB   raise the limit on one table (4096)\n"
    "  --help, --version\n\n"
    "Exit: 0 proved, 1 refuted, 2 error, 3 undecided, 4 rejected.\n"
    "Example: gammacert-verify net.cert --network net.txt --require "
    "globally-exponentially-stable\n";

enum {
    NETWORK,
    CONDITION,
    RATE,
    TOLERANCE,
    MAX_WORK,
    MAX_MEMORY,
    KEEP_ZEROS,
    EXACT,
    HELP,
    VERSION,
    REQUIRE
};

static const struct option options[] = {
    {"network", required_argument, NULL, NETWORK},
    {"condition", required_argument, NULL, CONDITION},
    {"rate", required_argument, NULL, RATE},
    {"tolerance", required_argument, NULL, TOLERANCE},
    {"max-work", required_argument, NULL, MAX_WORK},
    {"max-memory", required_argument, NULL, MAX_MEMORY},
    {"keep-zeros", no_argument, NULL, KEEP_ZEROS},
    {"exact", no_argument, NULL, EXACT},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {"require", required_argument, NULL, REQUIRE},
    {0},
};

struct run {
    const char *given[REQUIRE]; /* each option's text */
    struct gc_check check;
    struct gc_question question;
    struct gc_certificate certificate, asked, bounds; /* of the last two, only the network counts */
};

static bool parse_options(struct run *run, int argc, char **argv)
{
    struct gc_reason *why = &run->check.why;
    opterr = 0;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option > REQUIRE)
            return gc_fail(why, "'%s' is no option, or lacks its value; see --help",
                           argv[optind - 1]);
        if (option == REQUIRE && !gc_parse_tag(&run->question.tags, optarg, why))
            return false;
        if (option < REQUIRE && run->given[option])
            return gc_fail(why, "--%s is given twice", options[option].name);
        if (option < REQUIRE)
            run->given[option] = optarg ? optarg : "";
    }
    /* Exit 0 beside a certificate must always mean a proof, so help stands alone. */
    if (run->given[HELP] || run->given[VERSION])
        return argc == 2 || gc_fail(why, "--help and --version take no other arguments");
    return optind == argc - 1 || gc_fail(why, "name one certificate; see --help");
}

static bool load(struct run *run, const char *path)
{
    const char *const *given = run->given;
    struct gc_question *question = &run->question;
    struct gc_reason *why = &run->check.why;
    run->check.exact = given[EXACT];
    question->condition = given[CONDITION];
    question->network = given[NETWORK] ? &run->asked.network : NULL;
    if (given[TOLERANCE] &&
        !gc_parse_tolerance(&question->tolerance, given[TOLERANCE], given[KEEP_ZEROS])) {
        if (!gc_certificate_load(&run->bounds, given[TOLERANCE], true, why))
            return false;
        question->tolerance.kind = GC_BOUNDS;
        gc_matrix_copy(&question->tolerance.bounds, &run->bounds.network.W);
    }
    if (given[KEEP_ZEROS] && question->tolerance.kind != GC_NONZERO)
        return gc_fail(why, "--keep-zeros needs an absolute --tolerance");
    return (!given[RATE] || gc_parse_rate(&question->rate, given[RATE], why)) &&
           (!given[MAX_WORK] || gc_parse_limit(&run->check.max_work, given[MAX_WORK], why)) &&
           (!given[MAX_MEMORY] ||
            gc_parse_limit(&run->check.max_megabytes, given[MAX_MEMORY], why)) &&
           (!given[NETWORK] || gc_certificate_load(&run->asked, given[NETWORK], true, why)) &&
           gc_certificate_load(&run->certificate, path, false, why);
}

static int finish(int exit_code)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return exit_code;
    perror("error: standard output");
    return gc_verdict_exit_code(GC_ERROR);
}

int main(int argc, char **argv)
{
    static struct run run; /* released by the end of the process */
    gc_guard_gmp_memory();
    bool parsed = parse_options(&run, argc, argv);
    if (parsed && (run.given[HELP] || run.given[VERSION])) {
        fputs(run.given[HELP] ? usage : "gammacert-verify " GC_VERSION "\n", stdout);
        return finish(EXIT_SUCCESS);
    }
    enum gc_verdict verdict = GC_ERROR;
    if (parsed && load(&run, argv[optind]))
        verdict = gc_audit(&run.check, &run.certificate, &run.question);
    if (verdict == GC_PROVED || verdict == GC_REFUTED) {
        struct gc_theorem theorem;
        gc_theorem_state(&theorem, &run.certificate);
        printf("%s: %s\n", gc_verdict_name(verdict), theorem.headline.text);
        if (run.question.network)
            printf("  %-11s %s\n", "compared", "the certificate is about the network of --network");
        gc_theorem_print(stdout, &theorem);
    } else {
        fprintf(verdict == GC_ERROR ? stderr : stdout, "%s: %s\n", gc_verdict_name(verdict),
                run.check.why.text);
    }
    return finish(gc_verdict_exit_code(verdict));
}
