/* The shared options, and the reading of a command line. */
#include "certify/commands/command.h"

#include <getopt.h>
#include <string.h>
#include <sys/stat.h>

#define OPTION(member) offsetof(struct gc_call, options.member)

static const struct gc_option shared_options[] = {
    {"input", "VECTOR",
     "one constant input, in place of all; for a layer, its own input. A simulation takes 0 "
     "without it (growth rates 1), and 'random' for seeded values in (-1, 1)",
     GC_INPUT_OPTION, OPTION(input)},
    {"output", "FILE", "write the result to this file (also -o)", GC_OUTPUT_OPTION,
     offsetof(struct gc_call, output)},
    {"out-dir", "DIR", "keep the certificates in this folder", GC_OUT_DIR_OPTION,
     offsetof(struct gc_call, out_dir)},
    {"jobs", "N", "how many inputs to work on at once; default one for each core", GC_JOBS_OPTION,
     offsetof(struct gc_call, jobs)},
    {"json", NULL, "print one line of JSON for each input", GC_JSON_OPTION,
     offsetof(struct gc_call, json)},

    {"condition", "NAME", "P1, P3, C4, C5, ...; by default the first that fits the network",
     GC_CONDITION_OPTIONS, OPTION(condition)},
    {"rate", "R", "decay like exp(-Rt) at least; R is at most half the slowest leak rate",
     GC_CONDITION_OPTIONS, OPTION(rate)},
    {"tolerance", "E", "for all weights within E: 1%, 0.01 (zeros move too), or a file of bounds",
     GC_TOLERANCE_OPTIONS, OPTION(tolerance)},
    {"keep-zeros", NULL, "under an absolute tolerance, zero weights stay zero",
     GC_TOLERANCE_OPTIONS, OPTION(keep_zeros)},
    {"delays", "CLASS", "any (default; one for each synapse), per-neuron, or common to all",
     GC_DELAY_OPTIONS, OPTION(delays)},
    {"delay-slope", "M", "per-neuron or common delays grow no faster than M < 1; default 0",
     GC_DELAY_OPTIONS, OPTION(delay_slope)},
    {"require", "TAG", "a conclusion that must be proved, such as globally-exponentially-stable",
     GC_REQUIRE_OPTION, OPTION(require)},
    {"exact", NULL, "check every block by exact elimination", GC_AUDIT_OPTIONS, OPTION(exact)},

    {"model", "NAME",
     "local-field (or hopfield), static, rebp, bcop, bsb, discrete, discrete-field, lure, "
     "discrete-lure, lotka-volterra; by default that of a recurrent layer, or local-field",
     GC_NETWORK_OPTIONS, OPTION(model)},
    {"activation", "NAME",
     "tanh, logistic, relu, leaky-relu:A, elu:A, softplus, softsign, arctan, sat, clamp:LO:HI, "
     "projection, gelu, silu; by default any function with slopes in [0, 1]",
     GC_NETWORK_OPTIONS, OPTION(activation)},
    {"gain", "VECTOR", "k in g(s) = activation(k s); default 1", GC_NETWORK_OPTIONS, OPTION(gain)},
    {"leak", "VECTOR", "A of the local-field model, or a of the discrete ones; default 1",
     GC_NETWORK_OPTIONS, OPTION(leak)},
    {"tau", "VECTOR", "time constants; default 1", GC_NETWORK_OPTIONS, OPTION(tau)},
    {"step", "VECTOR", "step sizes of bcop and bsb; default 1", GC_NETWORK_OPTIONS, OPTION(step)},
    {"alpha", "VECTOR", "the constants of C2 and C4, in place of an activation", GC_NETWORK_OPTIONS,
     OPTION(alpha)},
    {"beta", "VECTOR", "the constants of C3 and C5, in place of an activation", GC_NETWORK_OPTIONS,
     OPTION(beta)},
    {"capacitance", "VECTOR", "Hopfield's C, which is tau", GC_NETWORK_OPTIONS,
     OPTION(capacitance)},
    {"resistance", "VECTOR", "Hopfield's R, which is 1/leak", GC_NETWORK_OPTIONS,
     OPTION(resistance)},
    {"delta", "VECTOR", "d in the activation tanh(d s/2); the model is then static by default",
     GC_NETWORK_OPTIONS, OPTION(delta)},
    {"delayed", "FILE", "the weights that act after a delay; or 'all', if all of WEIGHTS do",
     GC_NETWORK_OPTIONS, OPTION(delayed)},
    {"transpose", NULL, "the file's rows are sources; in W, entry (i, j) is the effect of j on i",
     GC_NETWORK_OPTIONS, OPTION(transpose)},
    {"key", "NAME", "which array of a file that holds several", GC_NETWORK_OPTIONS, OPTION(key)},
    {"layer", "NAME", "which recurrent layer of a model file", GC_NETWORK_OPTIONS, OPTION(layer)},
    {"format", "WORDS",
     "settle an ambiguous text file: table, edges, blank-zero (a blank cell is 0), ...",
     GC_NETWORK_OPTIONS, OPTION(format)},
    {"columns", "S,T,W", "the source, target and weight columns of an edge list",
     GC_NETWORK_OPTIONS, OPTION(columns)},
    {"undirected", NULL, "each edge goes both ways; a triangular table is mirrored",
     GC_NETWORK_OPTIONS, OPTION(undirected)},
    {"encoding", "NAME", "of text that is not UTF-8, as iconv names it", GC_NETWORK_OPTIONS,
     OPTION(encoding)},
    {"as", "TYPE", "read text as the nearest float32 or float64, not as the exact decimal",
     GC_NETWORK_OPTIONS, OPTION(as)},

    {"solver", "NAME", "auto (default), or csdp to skip the cheaper methods", GC_SEARCH_OPTIONS,
     OPTION(solver)},
    {"threads", "N", "how many cores to use; default all", GC_SEARCH_OPTIONS,
     offsetof(struct gc_call, threads)},
    {"time-limit", "SECONDS", "end as undecided after this long; 5m and 2h work too",
     GC_LIMIT_OPTIONS, OPTION(time_limit)},
    {"max-work", "N", "the verifier's limit on work; default 2e11 products of words",
     GC_LIMIT_OPTIONS, OPTION(max_work)},
    {"max-memory", "MB", "the limit on one method's tables; default 4096", GC_LIMIT_OPTIONS,
     OPTION(max_memory)},
    {0},
};

enum { FIRST = 256, MOST = GC_COUNT(shared_options) + GC_MAX_OWN_OPTIONS };

const struct gc_option *gc_option_at(const struct gc_command *command, size_t k)
{
    for (const struct gc_option *option = command->own; option && option->name; option++) {
        if (k-- == 0)
            return option;
    }
    for (const struct gc_option *option = shared_options; option->name; option++) {
        if ((command->groups & option->group) && k-- == 0)
            return option;
    }
    return NULL;
}

/* The options of one command; getopt returns FIRST plus the place. */
struct menu {
    const char *names[MOST + 2];
    struct option getopt[MOST + 2];
};

static void build_menu(struct menu *menu, const struct gc_command *command)
{
    size_t k = 0;
    for (const struct gc_option *option; (option = gc_option_at(command, k)); k++) {
        menu->names[k] = option->name;
        menu->getopt[k] =
            (struct option){option->name, option->value != NULL, NULL, FIRST + (int)k};
    }
    menu->getopt[k] = (struct option){"help", no_argument, NULL, 'h'};
}

static bool refuse(const struct gc_call *call, const struct menu *menu, const char *word,
                   struct gc_reason *why)
{
    word += strspn(word, "-");
    struct gc_reason name = gc_words("%.*s", (int)strcspn(word, "="), word);
    struct gc_reason help =
        gc_words("`gammacert %s --help` lists the options", call->command->name);
    int place = gc_choose_among(menu->names, name.text, "option", help.text, why);
    const char *value = place < 0 ? NULL : gc_option_at(call->command, place)->value;
    if (value)
        return gc_fail(why, "write --%s %s", menu->names[place], value);
    if (place >= 0)
        return gc_fail(why, "write --%s, without a value", menu->names[place]);
    for (const struct gc_option *option = shared_options; option->name; option++) {
        if (strcmp(option->name, name.text) == 0)
            return gc_fail(why, "--%s has no meaning for %s", name.text, call->command->name);
    }
    return false;
}

static bool store(struct gc_call *call, size_t place, struct gc_reason *why)
{
    const struct gc_option *option = gc_option_at(call->command, place);
    void *slot = option->group ? (char *)call + option->offset : (void *)&call->own[place];
    call->groups_used |= option->group;
    if (option->group && !option->value) {
        *(bool *)slot = true;
    } else if (slot == &call->options.require) { /* requirements add up */
        gc_append(&call->tags, "%s%s", call->options.require ? "," : "", optarg);
        call->options.require = call->tags.text;
        return strlen(call->tags.text) + 1 < sizeof call->tags.text ||
               gc_fail(why, "--require is too long");
    } else if (*(const char **)slot) {
        return gc_fail(why, "--%s is given twice", option->name);
    } else {
        *(const char **)slot = option->value ? optarg : "";
    }
    return true;
}

/* An abbreviation is refused, since a later release could make it ambiguous. */
static bool take(struct gc_call *call, const struct menu *menu, int found, const char *word,
                 struct gc_reason *why)
{
    int place = found == 'o' ? gc_name_index(menu->names, "output") : found - FIRST;
    if (found == 'h') {
        call->help = true;
        return true;
    }
    if (place < 0 || (found == 'o' ? strncmp(word, "-out", 4) == 0
                                   : strcspn(word + 2, "=") != strlen(menu->names[place])))
        return refuse(call, menu, strcmp(word, "-o") == 0 ? "output" : word, why);
    /* In `-o --transpose` the name was forgotten, and the next option must not be lost in it. */
    if (gc_option_at(call->command, place)->value && optarg == call->words[optind - 2] &&
        strncmp(optarg, "--", 2) == 0)
        return refuse(call, menu, menu->names[place], why);
    return store(call, (size_t)place, why);
}

bool gc_parse_arguments(struct gc_call *call, int count, char **words, struct gc_reason *why)
{
    const struct gc_command *command = call->command;
    struct menu menu = {0};
    struct gc_reason later;
    bool ok = true;
    build_menu(&menu, command);
    call->words = words + 1;
    call->operands = gc_allocate((size_t)count, sizeof *call->operands);
    opterr = 0;
    /* The leading "-" keeps the words in order. After an error, --json is still noted. */
    for (int found, at = 1; (found = getopt_long(count, words, "-ho:", menu.getopt, NULL)) != -1;
         at = optind) {
        if (found == 1)
            call->operands[call->operand_count++] = optarg;
        else
            ok = take(call, &menu, found, words[at], ok ? why : &later) && ok;
    }
    while (optind < count)
        call->operands[call->operand_count++] = words[optind++];
    call->file = call->operands[0];
    call->saved = call->output;
    /* Exit 0 beside an input must always mean a proof. */
    if (ok && call->help && call->operand_count > 0 && (command->groups & GC_LIMIT_OPTIONS))
        return gc_fail(why, "--help takes no files; try `gammacert %s --help`", command->name);
    if (!ok || call->help)
        return ok;
    if (call->operand_count < command->least_operands ||
        call->operand_count > command->most_operands)
        return gc_fail(why, "usage: gammacert %s %s [options]; see `gammacert %s --help`",
                       command->name, command->operands, command->name);
    if (call->json && gc_is_standard_output(call->output))
        return gc_fail(why, "--json and -o - would both write to standard output");
    return true;
}

bool gc_is_standard_output(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static bool same_file(const char *path, const struct stat *file)
{
    struct stat other;
    bool found = strcmp(path, "-") == 0 ? fstat(0, &other) == 0 : stat(path, &other) == 0;
    return found && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

bool gc_may_write(const struct gc_call *call, const char *path, struct gc_reason *why)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return gc_output_possible(path, why);
    for (char **word = call->words; *word; word++) {
        const char *equals = strncmp(*word, "--", 2) == 0 ? strchr(*word, '=') : NULL;
        const char *name = equals ? equals + 1 : *word, *colon = strrchr(name, ':'); /* FILE:KEY */
        struct gc_reason container = gc_words("%.*s", colon ? (int)(colon - name) : 0, name);
        if (name != path && (same_file(name, &file) || same_file(container.text, &file)))
            return gc_fail(why, "%s is also an input, and will not be overwritten", path);
    }
    return gc_output_possible(path, why);
}
