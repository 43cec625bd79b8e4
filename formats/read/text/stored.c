/* gammacert's own network files and certificates, as weights. */
#include "formats/read/text/text.h"

#include "formats/exact.h"

#include <string.h>

bool gc_read_stored(struct gc_reading *reading, const char *text)
{
    struct gc_certificate whole = {0};
    struct gc_network *network = &reading->stored;
    if (reading->neurons || reading->options->format)
        return gc_fail(reading->why,
                       "gammacert's own files are read only as weights, without --format");
    FILE *file = fmemopen((void *)text, strlen(text), "r");
    if (!file)
        gc_exhausted();
    bool ok = gc_certificate_read(&whole, file, true, reading->why);
    fclose(file);
    *network = whole.network;
    whole.network = (struct gc_network){0};
    gc_certificate_clear(&whole);
    reading->kind = "a stored network";
    reading->matrix = network->W;
    if (network->label_count > 0) {
        reading->labels = gc_grow(network->labels, network->label_count, sizeof *network->labels);
        reading->labels[network->label_count] = NULL;
    }
    network->W = (struct gc_matrix){0};
    network->labels = NULL;
    network->label_count = 0;
    return ok;
}
