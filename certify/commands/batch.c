/* Many inputs: a process for each, so that a crash or a time limit ends only that one. */
#include "certify/commands/command.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const enum gc_verdict by_gravity[] = {GC_ERROR, GC_REJECTED, GC_UNDECIDED, GC_REFUTED,
                                             GC_PROVED};

struct batch {
    struct gc_call *call;
    gc_task *task;
    size_t started, running, printed, tally[GC_COUNT(by_gravity)];
    size_t unstable; /* of the refuted */
    struct {
        size_t input;
        int output; /* a file in memory: the worker's standard output; 0 in a free slot */
    } slot[GC_MAX_WORKERS];
    json_t **results; /* NULL until the input's worker has ended */
};

static void fail_input(struct batch *batch, size_t input, enum gc_verdict verdict, const char *why)
{
    batch->results[input] = gc_failure_json(verdict, batch->call->operands[input], why);
}

static _Noreturn void work(const struct batch *batch, const char *input, int output)
{
    struct gc_call *call = batch->call;
    struct gammacert failure = {0};
    call->file = input;
    call->json = call->worker = true;
    call->options.progress = NULL;
    for (size_t k = 0; k < GC_MAX_WORKERS; k++) {
        if (batch->slot[k].output > 0)
            close(batch->slot[k].output);
    }
    dup2(output, STDOUT_FILENO);
    if (gc_threads() > 1) /* they ended at the fork, and later there may be no room for them */
        gc_set_threads(gc_threads());
    if (call->out_dir && !(call->saved = gc_stored_path(call, &failure.why)))
        exit(gc_report(call, &failure));
    exit(batch->task(call));
}

/* False if the system has no room for another worker until one has ended. */
static bool start_next(struct batch *batch)
{
    size_t slot = 0;
    int output = memfd_create("result", MFD_CLOEXEC);
    pid_t worker = output < 0 ? -1 : gc_fork_worker(&slot);
    if (worker == 0)
        work(batch, batch->call->operands[batch->started], output);
    if (worker > 0) {
        batch->slot[slot].input = batch->started++;
        batch->slot[slot].output = output;
        batch->running++;
        return true;
    }
    struct gc_reason why = gc_words("cannot start a process: %s", strerror(errno));
    if (output >= 0)
        close(output);
    if (batch->running == 0)
        fail_input(batch, batch->started++, GC_ERROR, why.text);
    return false;
}

static const char *member(const json_t *result, const char *name)
{
    const char *text = json_string_value(json_object_get(result, name));
    return text ? text : "";
}

static enum gc_verdict verdict_of(const json_t *result)
{
    for (size_t k = 0; k < GC_COUNT(by_gravity); k++) {
        if (strcmp(member(result, "verdict"), gc_verdict_name(by_gravity[k])) == 0)
            return by_gravity[k];
    }
    return GC_ERROR;
}

static struct gc_reason failure_in_words(int status)
{
    if (WIFEXITED(status))
        return gc_words("its process failed with exit code %d", WEXITSTATUS(status));
    return gc_words("its process was ended by a signal: %s", strsignal(WTERMSIG(status)));
}

/* A verdict counts only if the worker's line and its exit code agree on it. */
static void collect_one(struct batch *batch)
{
    int status;
    size_t slot = gc_wait_for_worker(&status), input = batch->slot[slot].input;
    lseek(batch->slot[slot].output, 0, SEEK_SET);
    FILE *output = fdopen(batch->slot[slot].output, "r");
    if (!output)
        gc_exhausted();
    json_auto_t *json = json_loadf(output, 0, NULL);
    fclose(output);
    batch->slot[slot].output = 0;
    batch->running--;
    int exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (json && exit_code == gc_verdict_exit_code(verdict_of(json)))
        batch->results[input] = json_incref(json);
    else if (exit_code == gc_verdict_exit_code(GC_UNDECIDED))
        fail_input(batch, input, GC_UNDECIDED, "out of memory");
    else
        fail_input(batch, input, GC_ERROR, failure_in_words(status).text);
}

static void print_line(const json_t *result)
{
    bool settled = gc_is_settled(verdict_of(result));
    const char *file = member(result, "file");
    const char *detail = member(result, settled ? "claim" : "message");
    size_t length = strlen(file);
    if (strncmp(detail, file, length) == 0 && strncmp(detail + length, ": ", 2) == 0)
        detail += length + 2;
    struct gc_reason line = gc_words("%-9s  %s: %s", member(result, "verdict"), file, detail);
    if (!settled && *member(result, "claim"))
        gc_append(&line, " (%s)", member(result, "claim"));
    if (*member(result, "claim") && *member(result, "time"))
        gc_append(&line, ", in %s", member(result, "time"));
    if (settled && *member(result, "certificate"))
        gc_append(&line, "; %s %s", json_object_get(result, "reused") ? "already in" : "in",
                  member(result, "certificate"));
    if (json_object_get(result, "simulation"))
        gc_append(&line, "; simulated for one input: %s",
                  member(json_object_get(result, "simulation"), "behaviour"));
    puts(line.text);
}

/* In the order of the inputs, each as soon as those before it are out. */
static void print_ready(struct batch *batch)
{
    const struct gc_call *call = batch->call;
    while (batch->printed < batch->started && batch->results[batch->printed]) {
        json_auto_t *json = batch->results[batch->printed++];
        batch->tally[verdict_of(json)]++;
        batch->unstable += json_object_get(json, "instability") != NULL;
        gc_end_work();
        if (call->json)
            gc_json_print(stdout, json_incref(json));
        else
            print_line(json);
    }
    fflush(stdout);
    gc_effort_report(&(struct gc_effort){.progress = call->options.progress}, "%zu of %zu done",
                     batch->started - batch->running, call->operand_count);
}

static int summarize(const struct batch *batch)
{
    struct gc_reason counts = {""};
    enum gc_verdict gravest = GC_ERROR;
    for (size_t k = GC_COUNT(by_gravity); k-- > 0;) {
        if (batch->tally[by_gravity[k]] == 0)
            continue;
        gravest = by_gravity[k];
        gc_append_item(&counts, ", ", "%zu %s", batch->tally[gravest], gc_verdict_name(gravest));
        if (gravest == GC_REFUTED && batch->unstable > 0)
            gc_append(&counts, " (%zu of them proved not stable)", batch->unstable);
        else if (gravest == GC_REFUTED)
            gc_append(&counts, " (which does not mean unstable)");
    }
    gc_end_work();
    if (!batch->call->json && batch->printed > 1)
        printf("%zu inputs: %s\n", batch->printed, counts.text);
    return gc_verdict_exit_code(gravest);
}

static size_t count_jobs(const struct gc_call *call)
{
    cpu_set_t cores;
    size_t jobs = call->job_count;
    if (jobs == 0)
        jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    jobs = jobs < GC_MAX_WORKERS ? jobs : GC_MAX_WORKERS;
    return jobs < call->operand_count ? jobs : call->operand_count;
}

/* This process does no linear algebra, after which forking would not be safe. */
int gc_run_batch(struct gc_call *call, gc_task *task)
{
    GC_FREED json_t **results = gc_allocate(call->operand_count, sizeof(json_t *));
    struct batch batch = {call, task, .results = results};
    size_t jobs = count_jobs(call);
    if (!call->threads)
        gc_set_threads(gc_threads() > (int)jobs ? gc_threads() / (int)jobs : 1);
    while (batch.printed < call->operand_count) {
        while (batch.running < jobs && batch.started < call->operand_count && start_next(&batch))
            continue;
        if (batch.running > 0)
            collect_one(&batch);
        print_ready(&batch);
    }
    return summarize(&batch);
}
