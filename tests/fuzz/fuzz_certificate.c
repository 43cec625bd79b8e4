/* libFuzzer target: reads a certificate, verifies it within small limits and states its theorem. */
#include "formats/exact.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static enum gc_verdict verify(const struct gc_certificate *certificate, bool exact)
{
    struct gc_check check = {.exact = exact, .max_work = 20000000, .max_megabytes = 16};
    return gc_verify(&check, certificate);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fmemopen((void *)data, size, "rb");
    if (!file)
        return 0;
    struct gc_certificate certificate = {0};
    struct gc_reason why;
    bool read = gc_certificate_read(&certificate, file, false, &why);
    fclose(file);
    enum gc_verdict verdict = read ? verify(&certificate, false) : GC_ERROR;
    if (verdict == GC_PROVED || verdict == GC_REFUTED) {
        struct gc_theorem theorem;
        gc_theorem_state(&theorem, &certificate);
        /* Exact elimination must never contradict a faster method. */
        if (verify(&certificate, true) == GC_REJECTED)
            abort();
    }
    gc_certificate_clear(&certificate);
    return 0;
}
