/* Chooses the reader of a binary file, and takes the matrix from a helper program's container. */
#include "formats/read/arrays/helper.h"

#include <string.h>

static bool begins(struct gc_span bytes, const char *magic)
{
    return bytes.length >= strlen(magic) && memcmp(bytes.at, magic, strlen(magic)) == 0;
}

static bool is_zip(struct gc_span bytes)
{
    return begins(bytes, "PK\x03\x04") || begins(bytes, "PK\x05\x06");
}

bool gc_is_binary(struct gc_span bytes)
{
    return begins(bytes, "\x93NUMPY") || is_zip(bytes) || gc_is_safetensors(bytes) ||
           gc_mat_version(bytes) || gc_is_mat4(bytes);
}

static bool read_member(struct gc_helper *helper, const struct gc_member *member)
{
    struct gc_reading *reading = helper->reading;
    struct gc_message parts[GC_MAX_PIECES];
    if (!gc_tensor_check_shape(reading, &member->tensor) || !gc_helper_load(parts, helper, member))
        return false;
    const struct gc_tensor *values = &parts[GC_VALUES].tensor;
    if (!parts[GC_COLUMN_STARTS].tensor.data)
        return gc_read_tensor(reading, values, parts[GC_VALUES].length);
    for (size_t k = 0; k < GC_MAX_PIECES; k++) {
        if (!gc_tensor_check(&parts[k].tensor, parts[k].length, reading->why))
            return false;
    }
    struct gc_assembly sparse = {reading, member->tensor.rows, member->tensor.columns, *values};
    return gc_assembly_finish(
        &sparse, gc_assembly_add_compressed(&sparse, &parts[GC_COLUMN_STARTS].tensor,
                                            &parts[GC_ROW_INDICES].tensor, true, 1, 1));
}

static bool read_container(struct gc_helper *helper)
{
    if (gc_npz_is_sparse(helper))
        return gc_npz_read_sparse(helper);
    const struct gc_member *member = gc_members_choose(helper->reading, &helper->members);
    return member &&
           (read_member(helper, member) || gc_member_failed(member, helper->reading->why));
}

bool gc_read_binary(struct gc_reading *reading, struct gc_span bytes, const char *path)
{
    const char *program = "gammacert-read-mat";
    if (begins(bytes, "\x93NUMPY"))
        return gc_read_npy(reading, bytes);
    if (is_zip(bytes)) {
        program = "gammacert-read-zip";
        reading->kind = "NumPy .npz";
    } else if (gc_is_safetensors(bytes)) {
        return gc_read_safetensors(reading, bytes);
    } else if (gc_mat_version(bytes)) {
        reading->kind = gc_mat_version(bytes) == GC_MAT_5 ? "MAT version 5" : "MAT version 7.3";
    } else {
        return gc_read_mat4(reading, bytes);
    }
    GC_SCOPED(gc_helper) helper;
    return gc_helper_open(&helper, program, reading, bytes, path) && read_container(&helper);
}
