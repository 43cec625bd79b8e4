/* What concerns the whole process: signals, threads, the progress line and the time limit. */
#include "certify/commands/command.h"

#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static const char wipe[] = "\r\033[K";

/* Signal handlers take no argument of ours. */
static volatile sig_atomic_t progress_shown;
static _Atomic pid_t workers[GC_MAX_WORKERS];
static char *timeout_line, *exhaustion_line;
static double next_progress;
static const struct gc_call *current_call;

static void wipe_progress(void)
{
    if (progress_shown)
        gc_write_text(STDERR_FILENO, wipe);
    progress_shown = 0;
}

static void show_progress(GC_UNUSED void *data, const char *text)
{
    if (gc_clock() < next_progress)
        return;
    next_progress = gc_clock() + 0.1;
    progress_shown = 1;
    fprintf(stderr, "%s%.78s", wipe, text);
}

/* While the handler runs, other signals wait. Returns whether this one was ignored until now. */
static bool handle_signal(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler}, before;
    sigfillset(&action.sa_mask);
    sigaction(number, &action, &before);
    return before.sa_handler == SIG_IGN;
}

static void on_interrupt(int number)
{
    gc_output_abandon();
    for (size_t k = 0; k < GC_MAX_WORKERS; k++) {
        pid_t worker = workers[k];
        if (worker > 0 && kill(worker, SIGTERM) == 0)
            waitpid(worker, NULL, 0);
    }
    wipe_progress();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_timeout(GC_UNUSED int number)
{
    gc_output_abandon();
    wipe_progress();
    gc_write_text(STDOUT_FILENO, timeout_line);
    _exit(gc_verdict_exit_code(GC_UNDECIDED));
}

static void report_broken_build(const char *message)
{
    gc_output_abandon();
    gc_report(current_call, &(struct gammacert){.why = gc_words("%s", message)});
    fflush(stdout);
}

/* The searches free and take matrices all the time, and fresh pages cost more than filling them. */
static void keep_freed_memory(void)
{
    enum { LARGEST_KEPT = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_KEPT);
}

bool gc_prepare_process(struct gc_call *call, struct gc_reason *why)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    keep_freed_memory();
    current_call = call;
    gc_report_broken_build = report_broken_build;
    for (size_t k = 0; k < GC_COUNT(interrupts); k++) {
        if (handle_signal(interrupts[k], on_interrupt))
            signal(interrupts[k], SIG_IGN);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file past its size limit is then an ordinary failed write */
    if (isatty(STDERR_FILENO))
        call->options.progress = show_progress;
    next_progress = gc_clock() + 0.5;
    size_t threads = 0;
    if (!gc_parse_whole(&threads, "threads", call->threads, 1, INT_MAX, why))
        return false;
    if (threads > 0)
        gc_set_threads((int)threads);
    /* Only now would an interruption remove the file that tries the output. */
    return gc_parse_whole(&call->job_count, "jobs", call->jobs, 1, INT_MAX, why) &&
           (!call->output || gc_may_write(call, call->output, why));
}

/* Signals wait until each of the two processes knows which workers are its own. */
pid_t gc_fork_worker(size_t *slot)
{
    sigset_t all, before;
    pid_t parent = getpid();
    for (*slot = 0; workers[*slot] > 0; ++*slot)
        continue;
    signal(SIGCHLD, SIG_DFL); /* were it ignored, exit codes would be lost */
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t worker = fork();
    workers[*slot] = worker;
    if (worker == 0) {
        for (size_t k = 0; k < GC_MAX_WORKERS; k++)
            workers[k] = 0;
        progress_shown = 0;
        gc_set_exhaustion_line(NULL);
        handle_signal(SIGTERM, on_interrupt);
        sigdelset(&before, SIGTERM);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != parent)
            raise(SIGTERM);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return worker;
}

size_t gc_wait_for_worker(int *status)
{
    for (;;) { /* a child from before an exec is no worker */
        pid_t ended = wait(status);
        for (size_t k = 0; ended > 0 && k < GC_MAX_WORKERS; k++) {
            if (workers[k] == ended) {
                workers[k] = 0;
                return k;
            }
        }
    }
}

/* Made in advance, since a process at its limit can only write it. */
static char *undecided_json(const char *input, const char *reason)
{
    json_auto_t *result = gc_failure_json(GC_UNDECIDED, input, reason);
    GC_FREED char *json = json_dumps(result, 0);
    return gc_printed("%s\n", json);
}

/* The search watches the clock itself, but reading, exact checks and CSDP's steps cannot. */
bool gc_start_timer(const struct gc_call *call, double grace, struct gc_reason *why)
{
    static const char late[] = "the time limit was reached";
    double seconds;
    if (call->json && !exhaustion_line)
        gc_set_exhaustion_line(exhaustion_line = undecided_json(call->file, "out of memory"));
    gc_need_spare_memory();
    if (!call->options.time_limit)
        return true;
    if (!gc_parse_duration(&seconds, call->options.time_limit, why))
        return false;
    free(timeout_line);
    timeout_line =
        call->json ? undecided_json(call->file, late) : gc_printed("undecided: %s\n", late);
    seconds = fmin(seconds * (1 + grace), 1e8) + 1e-6;
    handle_signal(SIGALRM, on_timeout);
    struct timeval left = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = left}, NULL);
    return true;
}

void gc_end_work(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    wipe_progress();
}

int gc_report(const struct gc_call *call, const struct gammacert *handle)
{
    gc_end_work();
    gc_print_verdict(call, handle);
    return gc_verdict_exit_code(handle->verdict);
}

int gc_report_error(const struct gc_call *call, const char *reason)
{
    struct gc_call whole = {.json = call->json}; /* the error is about no one input */
    return gc_report(&whole, &(struct gammacert){.why = gc_words("%s", reason)});
}

void gc_load_verified(struct gammacert *handle, const struct gc_call *call)
{
    struct gammacert_options options = call->options;
    options.input = NULL; /* that is for a simulation, and asks nothing of the certificate */
    if (gc_start_timer(call, 0, &handle->why) && gammacert_read_certificate(handle, call->file))
        gammacert_verify(handle, NULL, &options);
}
