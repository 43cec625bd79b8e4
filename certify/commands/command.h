/* What the commands share: their description, their arguments and how they report. */
#ifndef GC_COMMAND_H
#define GC_COMMAND_H

#include "certify/simulate/simulate.h"
#include "formats/write/output.h"

#include <sys/types.h>

/* Groups of options that several commands take. arguments.c lists their members. */
enum gc_option_group {
    GC_NETWORK_OPTIONS = 1 << 0, /* how to read WEIGHTS, and the model */
    GC_CONDITION_OPTIONS = 1 << 1,
    GC_TOLERANCE_OPTIONS = 1 << 2,
    GC_AUDIT_OPTIONS = 1 << 3,
    GC_SEARCH_OPTIONS = 1 << 4,
    GC_LIMIT_OPTIONS = 1 << 5,
    GC_OUTPUT_OPTION = 1 << 6,
    GC_OUT_DIR_OPTION = 1 << 7,
    GC_JSON_OPTION = 1 << 8,
    GC_JOBS_OPTION = 1 << 9,
    GC_INPUT_OPTION = 1 << 10,
    GC_REQUIRE_OPTION = 1 << 11,
    GC_DELAY_OPTIONS = 1 << 12,
};

struct gc_option {
    const char *name;
    const char *value; /* its placeholder in the help, or NULL if it takes none */
    const char *help;
    enum gc_option_group group; /* this and the offset in gc_call: for shared options only */
    size_t offset;
};

enum { GC_MAX_OWN_OPTIONS = 24 };

struct gc_call {
    const struct gc_command *command;
    struct gammacert_options options;
    const char *output, *out_dir, *threads, *jobs;
    size_t job_count; /* from `jobs`; 0 if that is not given */
    bool json;
    bool worker;                         /* this process serves one input of a batch */
    const char *own[GC_MAX_OWN_OPTIONS]; /* by place in the command's list; "" for a flag */
    unsigned groups_used;
    size_t operand_count;
    char **operands;
    const char *file, *saved; /* the input in hand, and where its result is kept, or NULL */
    char **words;             /* the whole command line after the command, ending with NULL */
    struct gc_reason tags;    /* holds the text of options.require */
    bool help;
};

struct gc_command {
    const char *name, *operands, *summary;
    const char *details, *examples; /* for the help; lines end with \n */
    size_t least_operands, most_operands;
    unsigned groups;
    const struct gc_option *own;      /* ends with a NULL name; or NULL */
    int (*run)(struct gc_call *call); /* returns the exit code */
};

extern const struct gc_command gc_decide_command, gc_equilibria_command, gc_certify_command,
    gc_check_command, gc_verify_command, gc_show_command, gc_conditions_command, gc_margin_command,
    gc_import_command, gc_generate_command, gc_simulate_command, gc_sweep_command,
    gc_report_command;

/* arguments.c */
/* Option k of a command, its own first; NULL past the last. */
const struct gc_option *gc_option_at(const struct gc_command *command, size_t k);
bool gc_parse_arguments(struct gc_call *call, int count, char **words, struct gc_reason *why);
/* False if the path cannot be written, or is one of the call's inputs, which would be lost. */
bool gc_may_write(const struct gc_call *call, const char *path, struct gc_reason *why);
bool gc_is_standard_output(const char *path);

/* values.c: a NULL text leaves the value as it is; for a seed that is 1. */
bool gc_parse_whole(size_t *out, const char *option, const char *text, size_t least, size_t most,
                    struct gc_reason *why);
bool gc_parse_seed(size_t *out, const char *text, struct gc_reason *why);
bool gc_parse_probability(double *out, const char *option, const char *text, struct gc_reason *why);
/* Whether a table and a plot can go to these paths, each of which may be NULL. */
bool gc_may_write_both(const struct gc_call *call, const char *csv, const char *plot,
                       struct gc_reason *why);

/* batch.c */
/* Reports on call->file, and returns its exit code. */
typedef int gc_task(const struct gc_call *call);
/* Runs the task on each operand, with its certificate in --out-dir; returns the gravest code. */
int gc_run_batch(struct gc_call *call, gc_task *task);

/* stored.c: the certificate of call->file in --out-dir, or NULL. The caller frees it. */
char *gc_stored_path(const struct gc_call *call, struct gc_reason *why);

/* help.c */
void gc_print_overview(FILE *file, const struct gc_command *const *commands);
void gc_print_help(const struct gc_command *command);

/* process.c: signals, threads, progress on a terminal, and the time limit's backstop. */
bool gc_prepare_process(struct gc_call *call, struct gc_reason *why);
/* From now on, the process ends as undecided at the time limit, plus that share of it as grace. */
bool gc_start_timer(const struct gc_call *call, double grace, struct gc_reason *why);
/* Stops that timer and wipes the line of progress. Results are written only after this. */
void gc_end_work(void);
enum { GC_MAX_WORKERS = 512 };
/* Forks a worker that does not outlive this process, and gives it a slot that must be free. */
pid_t gc_fork_worker(size_t *slot);
/* Waits for any worker to end, and returns the slot that is free again. */
size_t gc_wait_for_worker(int *status);
/* Ends the work, prints the verdict, and returns its exit code. */
int gc_report(const struct gc_call *call, const struct gammacert *handle);
/* The same for an error, which goes to standard error, and as JSON if that is asked. */
int gc_report_error(const struct gc_call *call, const char *reason);
/* Starts the timer, and then reads and verifies call->file as a certificate. */
void gc_load_verified(struct gammacert *handle, const struct gc_call *call);

/* memory_cap.c: what standard output gets when memory runs out, or NULL. The text is borrowed. */
void gc_set_exhaustion_line(const char *line);
/* Ends the process as undecided unless a little memory is left. */
void gc_need_spare_memory(void);

/* equilibria_table.c: a short table of two JSON lists, each of which may be NULL. */
void gc_print_equilibria(const json_t *proved, const json_t *unproved);

/* result.c */
/* Lets the verdict on a stored certificate name the file and the layer that it was held against. */
void gc_name_source(struct gammacert *checked, const struct gammacert *network);
/* One indented line under the verdict. */
#define gc_print_line(heading, ...) printf("  %-11s %s\n", heading, gc_words(__VA_ARGS__).text)
/* The handle's multiplier as a list, if it is short; otherwise empty. */
struct gc_reason gc_list_multiplier(const struct gammacert *handle);
/* Appends the names of the first few neurons, and how many more there are. */
void gc_list_neurons(struct gc_reason *text, const struct gc_network *network,
                     const struct gc_indices *neurons);
/* Writes the certificate, if there is one and a path. A failure makes the verdict an error. */
void gc_save_result(struct gammacert *handle, const char *path);
/* Prints the verdict as the call asks, unless the certificate has taken standard output. */
void gc_print_verdict(const struct gc_call *call, const struct gammacert *handle);

#endif
