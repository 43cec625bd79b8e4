/* What concerns the whole process: signals, threads, the progress line and the time limit. */
#include "certify/commands/command.h"

#include "formats/write/output.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static const char wipe[] = "\r\033[K";

/* Signal handlers take no argument of ours. */
static volatile sig_atomic_t progress_shown;
static char *timeout_line;
static double next_progress;

static void write_text(int file, const char *text)
{
    ssize_t written = write(file, text, strlen(text));
    (void)written; /* there is nowhere left to report a failure */
}

static void wipe_progress(void)
{
    if (progress_shown)
        write_text(STDERR_FILENO, wipe);
    progress_shown = 0;
}

static void show_progress(void *data, const char *text)
{
    (void)data;
    if (gc_clock() < next_progress)
        return;
    next_progress = gc_clock() + 0.1;
    progress_shown = 1;
    fprintf(stderr, "%s%.78s", wipe, text);
}

static void on_interrupt(int number)
{
    gc_output_abandon();
    wipe_progress();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_timeout(int number)
{
    (void)number;
    gc_output_abandon();
    wipe_progress();
    write_text(STDOUT_FILENO, timeout_line);
    _exit(gc_verdict_exit_code(GC_UNDECIDED));
}

bool gc_prepare_process(struct gc_call *call, struct gc_reason *why)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    gc_guard_gmp_memory();
    for (size_t k = 0; k < GC_COUNT(interrupts); k++) {
        if (signal(interrupts[k], on_interrupt) == SIG_IGN)
            signal(interrupts[k], SIG_IGN);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file past its size limit is then an ordinary failed write */
    if (isatty(STDERR_FILENO))
        call->options.progress = show_progress;
    next_progress = gc_clock() + 0.5;
    double threads = 0;
    if (call->threads &&
        (!gc_parse_positive(&threads, "threads", call->threads, why) || threads != floor(threads)))
        return gc_fail(why, "--threads needs a positive whole number, not '%s'", call->threads);
    if (call->threads)
        gc_set_threads((int)fmin(threads, 256));
    return true;
}

/* The search watches the clock itself, but reading, exact checks and CSDP's steps cannot. */
bool gc_start_timer(const struct gc_call *call, const char *input, double grace,
                    struct gc_reason *why)
{
    double seconds;
    if (!call->options.time_limit)
        return true;
    if (!gc_parse_duration(&seconds, call->options.time_limit, why))
        return false;
    struct gammacert late = {.verdict = GC_UNDECIDED, .why = {"the time limit was reached"}};
    json_t *result = gc_result_json(&late, input, NULL);
    char *json = json_dumps(result, 0);
    free(timeout_line);
    timeout_line =
        call->json ? gc_printed("%s\n", json) : gc_printed("undecided: %s\n", late.why.text);
    free(json);
    json_decref(result);
    seconds = fmin(seconds * (1 + grace), 1e8) + 1e-6;
    signal(SIGALRM, on_timeout);
    setitimer(
        ITIMER_REAL,
        &(struct itimerval){.it_value = {(time_t)seconds, (suseconds_t)(fmod(seconds, 1) * 1e6)}},
        NULL);
    return true;
}

void gc_end_work(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    wipe_progress();
}
