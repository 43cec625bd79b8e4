/* Certifies a ring of three neurons, saves the certificate, and audits it as its reader would. */
#include <gammacert.h>

#include <stdio.h>
#include <stdlib.h>

/* Row by row; row i holds the effects on neuron i. */
static const double weights[] = {0, 0, -1, 4, 0, 0, 0, 1.5, 0};

static const struct gammacert_options options = {
    .activation = "tanh",
    .require = "globally-exponentially-stable",
};

static bool produce(struct gammacert *ring, const char *path)
{
    return gammacert_set_dense(ring, 3, weights, &options) &&
           gammacert_certify(ring, &options) == GAMMACERT_PROVED &&
           gammacert_write_certificate(ring, path);
}

static bool audit(struct gammacert *stored, const struct gammacert *ring, const char *path)
{
    return gammacert_read_certificate(stored, path) &&
           gammacert_verify(stored, ring, &options) == GAMMACERT_PROVED;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: certify_ring CERT\n", stderr);
        return EXIT_FAILURE;
    }
    struct gammacert *ring = gammacert_new(), *stored = gammacert_new();
    bool produced = produce(ring, argv[1]), proved = produced && audit(stored, ring, argv[1]);
    char *json = gammacert_json(produced ? stored : ring);
    puts(json);
    if (!proved)
        fprintf(stderr, "not proved. %s\n", gammacert_message(produced ? stored : ring));
    free(json);
    gammacert_free(ring);
    gammacert_free(stored);
    return proved ? EXIT_SUCCESS : EXIT_FAILURE;
}
