/*
 * Feeds the reader of PyTorch's pickles, which a helper program runs, and loads every array that it
 * lists. A legacy file is taken whole. Anything else is the pickle of an archive, whose storages
 * are then all the same few bytes. Build it as fuzz_read.c says, and run:
 *
 *   python3 tests/fuzz/model_seeds.py seeds
 *   build-fuzz/fuzz_checkpoint seeds/torch -max_total_time=300 -max_len=2000
 */
#include "formats/read/models/checkpoint.h"

static bool fetch(struct gc_span *out, GC_UNUSED const struct gc_checkpoint *checkpoint,
                  GC_UNUSED struct gc_span key, GC_UNUSED struct gc_reason *why)
{
    static const char storage[48] = {1, 2, 3};
    *out = (struct gc_span){storage, sizeof storage};
    return true;
}

static bool read_member(struct gc_reading *reading, const struct gc_member *member,
                        void *checkpoint)
{
    struct gc_tensor tensor;
    return gc_tensor_check_shape(reading, &member->tensor) &&
           gc_checkpoint_load(&tensor, checkpoint, member, reading->why) &&
           gc_read_tensor(reading, &tensor, tensor.count * tensor.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { MAX_LOADS = 20, MAX_ENTRIES = 10000 };
    struct gc_span bytes = {(const char *)data, size};
    struct gc_reason why = {""};
    GC_SCOPED(gc_checkpoint) checkpoint = {.fetch = fetch};
    GC_SCOPED(gc_members) members = {0};
    bool listed = gc_is_legacy_checkpoint(bytes)
                      ? gc_legacy_checkpoint_list(&checkpoint, &members, bytes, &why)
                      : gc_checkpoint_list(&checkpoint, &members, &bytes, &why);
    if (!listed && !*why.text)
        abort();
    struct gc_container container = {&members, read_member, &checkpoint};
    for (size_t k = 0; listed && k < members.n; k++) {
        GC_SCOPED(gc_matrix) matrix = {0};
        struct gc_reading reading = {&(struct gc_read_options){0}, .why = &why};
        listed = members.at[k].tensor.count <= MAX_ENTRIES;
        if (listed && k < MAX_LOADS)
            gc_member_matrix(&matrix, &reading, &container, &members.at[k], true);
    }
    for (int wanted = GC_WANT_LAYER; listed && wanted <= GC_WANT_SYSTEM; wanted++) {
        struct gc_read_options options = {.wanted = wanted, .input = size % 2};
        GC_SCOPED(gc_reading) reading = {&options, .why = &why};
        gc_read_container(&reading, &container);
    }
    return 0;
}
