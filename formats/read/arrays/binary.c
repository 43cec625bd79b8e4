/* Chooses the reader of a binary file, and takes arrays from a helper program's container. */
#include "formats/read/arrays/helper.h"
#include "formats/read/models/checkpoint.h"

#include <string.h>

static bool begins(struct gc_span bytes, const char *magic)
{
    return bytes.length >= strlen(magic) && memcmp(bytes.at, magic, strlen(magic)) == 0;
}

static bool is_npy(struct gc_span bytes)
{
    return begins(bytes, "\x93NUMPY");
}

bool gc_is_zip(struct gc_span bytes)
{
    return begins(bytes, "PK\x03\x04") || begins(bytes, "PK\x05\x06");
}

static bool is_hdf5(struct gc_span bytes)
{
    return begins(bytes, "\x89HDF");
}

/* ONNX has no magic number. It opens with field 1, a small version, and one of fields 2 to 8. */
static bool is_onnx(struct gc_span bytes)
{
    return bytes.length > 2 && bytes.at[0] == '\x08' && bytes.at[1] > 0 && bytes.at[1] < ' ' &&
           bytes.at[2] && strchr("\x12\x1a\x22\x28\x32\x3a\x42", bytes.at[2]);
}

bool gc_is_container(struct gc_span bytes)
{
    return !is_npy(bytes) &&
           (gc_is_zip(bytes) || gc_is_safetensors(bytes) || gc_mat_version(bytes) ||
            is_hdf5(bytes) || gc_is_legacy_checkpoint(bytes) || is_onnx(bytes) ||
            gc_is_mat4(bytes));
}

bool gc_is_binary(struct gc_span bytes)
{
    return is_npy(bytes) || gc_is_container(bytes);
}

static bool read_member(struct gc_reading *reading, const struct gc_member *member, void *helper)
{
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

static bool read_from(struct gc_helper *helper)
{
    return gc_read_container(helper->reading,
                             &(struct gc_container){&helper->members, read_member, helper});
}

static bool read_with(const char *program, const char *kind, struct gc_reading *reading,
                      struct gc_span bytes, const char *path)
{
    GC_SCOPED(gc_helper) helper;
    reading->kind = kind;
    return gc_helper_open(&helper, program, reading, bytes, path) && read_from(&helper);
}

/* Only the names inside tell the archives of NumPy, SciPy, PyTorch and Keras apart. */
static bool read_zip(struct gc_reading *reading, struct gc_span bytes, const char *path)
{
    GC_SCOPED(gc_helper) helper;
    if (!gc_helper_open(&helper, "gammacert-read-zip", reading, bytes, path))
        return false;
    if (strcmp(helper.kind, GC_KERAS_ARCHIVE) == 0)
        return read_with("gammacert-read-hdf5", GC_KERAS_ARCHIVE, reading, bytes, path);
    reading->kind = strcmp(helper.kind, GC_TORCH_ARCHIVE) == 0 ? GC_TORCH_ARCHIVE : "NumPy .npz";
    return gc_npz_is_sparse(&helper) ? gc_npz_read_sparse(&helper) : read_from(&helper);
}

bool gc_read_binary(struct gc_reading *reading, struct gc_span bytes, const char *path)
{
    if (is_npy(bytes))
        return gc_read_npy(reading, bytes);
    if (gc_is_zip(bytes))
        return read_zip(reading, bytes, path);
    if (gc_is_safetensors(bytes))
        return gc_read_safetensors(reading, bytes);
    if (gc_mat_version(bytes))
        return read_with("gammacert-read-mat",
                         gc_mat_version(bytes) == GC_MAT_5 ? "MAT version 5" : "MAT version 7.3",
                         reading, bytes, path);
    if (is_hdf5(bytes))
        return read_with("gammacert-read-hdf5", "HDF5", reading, bytes, path);
    if (gc_is_legacy_checkpoint(bytes))
        return read_with("gammacert-read-zip", "PyTorch, legacy format", reading, bytes, path);
    if (is_onnx(bytes))
        return read_with("gammacert-read-onnx", "ONNX", reading, bytes, path);
    return gc_read_mat4(reading, bytes);
}
