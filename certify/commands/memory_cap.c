/* Under `ulimit -v` or `-d`, a run ends in a verdict, or as undecided with its line of JSON. */
#include "certify/commands/command.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* Room for what does not come from malloc: growth of the stack, and the modules of iconv. */
enum { SPARE_BYTES = 2 << 20 };

/* For a run that fails before it knows its input. */
static const char first_line[] =
    "{\"verdict\": \"undecided\", \"condition\": null, \"model\": null, \"neurons\": null, "
    "\"assumptions\": [], \"conclusions\": [], \"message\": \"out of memory\"}\n";

static _Atomic(const char *) last_line;

void gc_set_exhaustion_line(const char *line)
{
    last_line = line;
}

static void on_exhaustion(void)
{
    const char *line = atomic_exchange(&last_line, NULL);
    gc_output_abandon();
    if (line)
        gc_write_text(STDOUT_FILENO, line);
}

void gc_need_spare_memory(void)
{
    void *spare =
        mmap(NULL, SPARE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (spare == MAP_FAILED)
        gc_exhausted();
    munmap(spare, SPARE_BYTES);
}

/* A stack that cannot grow is a segmentation fault. Any other one recurs, and ends the process. */
static void on_fault(int number)
{
    gc_need_spare_memory();
    raise(number);
}

static void catch_stack_fault(void)
{
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK | SA_RESETHAND},
              NULL);
}

/* What OpenBLAS will take from the environment; by default a thread for each core. */
static long threads_asked(void)
{
    static const char *const names[] = {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS",
                                        "OMP_NUM_THREADS"};
    for (size_t k = 0; k < GC_COUNT(names); k++) {
        const char *text = getenv(names[k]);
        if (text && atoi(text) > 0)
            return atoi(text);
    }
    return sysconf(_SC_NPROCESSORS_CONF);
}

/*
 * Runs before any library starts. OpenBLAS makes its threads as it starts, and only the environment
 * limits them. A change made this early would be lost, so the program starts again with it.
 */
static void prepare(int count, char **words, char **environment)
{
    for (int k = 1; k < count; k++) {
        if (strcmp(words[k], "--json") == 0)
            last_line = first_line;
    }
    at_quick_exit(on_exhaustion);
    if (isinf(gc_memory_cap()))
        return;
    catch_stack_fault();
    environ = environment;
    if (threads_asked() > gc_threads_within_cap()) {
        setenv("OPENBLAS_NUM_THREADS", gc_printed("%d", gc_threads_within_cap()), true);
        execv((const char *)getauxval(AT_EXECFN), words); /* NOLINT(performance-no-int-to-ptr) */
    }
}

__attribute__((used, section(".preinit_array"))) static void (*const first)(int, char **,
                                                                            char **) = prepare;
