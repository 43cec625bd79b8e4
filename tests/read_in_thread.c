/*
 * For install.sh: one thread reads the files named, over and over, while another searches with
 * OpenBLAS's own threads at work. The signals are set as in a server.
 */
#include "../certify/gammacert.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { NEURONS = 300, LEAST_READS = 40 };

static atomic_int reads, searches;

static void require(bool condition, const struct gammacert *handle)
{
    if (!condition) {
        fprintf(stderr, "failed: %s\n", gammacert_message(handle));
        _Exit(1);
    }
}

static bool done(void)
{
    return reads >= LEAST_READS && searches >= 2;
}

static void *read_files(void *paths)
{
    struct gammacert *handle = gammacert_new();
    while (!done()) {
        for (char **path = paths; *path; path++)
            require(gammacert_read_weights(handle, *path, NULL), handle);
        reads++;
    }
    gammacert_free(handle);
    return NULL;
}

int main(int count, char **arguments)
{
    static double W[NEURONS * NEURONS]; /* dense, and not diagonally dominant */
    unsigned seed = 1;
    for (size_t k = 0; k < sizeof W / sizeof *W; k++)
        W[k] = (rand_r(&seed) % 201 - 100) / 2048.0;
    signal(SIGCHLD, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);

    pthread_t reader;
    if (count < 2 || pthread_create(&reader, NULL, read_files, arguments + 1) != 0)
        return 2;
    struct gammacert *handle = gammacert_new();
    while (!done()) {
        require(gammacert_set_dense(handle, NEURONS, W, NULL), handle);
        require(gammacert_certify(handle, NULL) == GAMMACERT_PROVED, handle);
        searches++;
    }
    pthread_join(reader, NULL);
    gammacert_free(handle);
    puts("read and proved");
    return 0;
}
