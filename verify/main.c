/* gammacert-verify: checks one certificate, and prints the theorem that it proves. */
#include "claims.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: gammacert-verify CERT [options]\n"
    "Checks a certificate in exact arithmetic and prints the theorem that it proves.\n\n"
    "  --network FILE    the certificate must be about this network, from gammacert import\n"
    "  --condition NAME  it must prove or refute this condition\n"
    "  --require TAG     it must prove this conclusion; may be repeated\n"
    "%s  --exact           check every block by exact elimination\n"
    "  --max-work N      raise the limit on work (2e11 products of words)\n"
    "  --max-memory MB   raise the limit on one table (4096)\n"
    "  --help, --version\n\n"
    "Exit: 0 proved, 1 refuted, 2 error, 3 undecided, 4 rejected.\n"
    "Example: gammacert-verify net.cert --network net.txt --require "
    "globally-exponentially-stable\n";

enum { NETWORK, CONDITION, REQUIRE, MAX_WORK, MAX_MEMORY, EXACT, HELP, VERSION, OWN };
enum { MOST = 60 }; /* options; below the '?' that getopt returns for a fault */

/* The claims' options follow these. A 1 marks those that take a value. */
static struct option options[MOST] = {{"network", 1},  {"condition", 1},  {"require", 1},
                                      {"max-work", 1}, {"max-memory", 1}, {"exact"},
                                      {"help"},        {"version"}};
static const char *texts[MOST];
static char help[2048];
static struct gc_check check;
static struct gc_question question;
static struct gc_certificate certificate, asked; /* of the second, only the network counts */

static bool parse_options(int argc, char **argv, struct gc_reason *why)
{
    int count = OWN;
    GC_EACH_KIND (kind) {
        for (const struct option *option = kind->options; option->name; option++)
            options[count++] = *option;
        snprintf(help + strlen(help), sizeof help - strlen(help), "%s",
                 kind->help ? kind->help : "");
    }
    for (int k = 0; k < count; k++)
        options[k].val = k;
    opterr = 0;
    for (int k; (k = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (k >= count)
            return gc_fail(why, "'%s' is no option, or lacks its value; see --help",
                           argv[optind - 1]);
        if (k == REQUIRE && gc_name_index(gc_tag_names, optarg) < 0)
            return gc_fail(why, "there is no conclusion '%s'", optarg);
        if (k == REQUIRE)
            question.tags |= GC_BIT(gc_name_index(gc_tag_names, optarg));
        else if (texts[k])
            return gc_fail(why, "--%s is given twice", options[k].name);
        texts[k] = optarg ? optarg : "";
    }
    /* Exit 0 beside a certificate must always mean a proof, so help stands alone. */
    if (texts[HELP] || texts[VERSION])
        return argc == 2 || gc_fail(why, "--help and --version take no other arguments");
    return optind == argc - 1 || gc_fail(why, "name one certificate; see --help");
}

static enum gc_verdict audit(const char *path, struct gc_reason *why)
{
    check.exact = texts[EXACT];
    question.condition = texts[CONDITION];
    question.network = texts[NETWORK] ? &asked.network : NULL;
    if ((texts[MAX_WORK] && !gc_parse_limit(&check.max_work, texts[MAX_WORK], why)) ||
        (texts[MAX_MEMORY] && !gc_parse_limit(&check.max_megabytes, texts[MAX_MEMORY], why)) ||
        (texts[NETWORK] && !gc_certificate_load(&asked, texts[NETWORK], true, why)) ||
        !gc_certificate_load(&certificate, path, false, why))
        return GC_ERROR;
    const char **theirs = texts + OWN;
    GC_EACH_KIND (kind) {
        if (kind->ask && !kind->ask(&question.parts, theirs, certificate.network.W.rows, why))
            return GC_ERROR;
        for (const struct option *option = kind->options; option->name; option++)
            theirs++;
    }
    return gc_audit(&check, &certificate, &question);
}

static int report(enum gc_verdict verdict)
{
    bool decided = verdict == GC_PROVED || verdict == GC_REFUTED;
    struct gc_reason line = decided ? gc_headline(&certificate) : check.why;
    fprintf(verdict == GC_ERROR ? stderr : stdout, "%s: %s\n", gc_verdict_name(verdict), line.text);
    if (decided && question.network)
        puts("  compared    the certificate is about the network of --network");
    GC_EACH_KIND (kind) {
        if (decided && kind->print)
            kind->print(&certificate);
    }
    return gc_verdict_exit_code(verdict);
}

int main(int argc, char **argv)
{
    int exit_code = EXIT_SUCCESS;
    gc_guard_gmp_memory();
    if (!parse_options(argc, argv, &check.why))
        exit_code = report(GC_ERROR);
    else if (texts[HELP])
        printf(usage, help);
    else if (texts[VERSION])
        puts("gammacert-verify " GC_VERSION);
    else
        exit_code = report(audit(argv[optind], &check.why));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return exit_code;
    perror("error: standard output");
    return gc_verdict_exit_code(GC_ERROR);
}
