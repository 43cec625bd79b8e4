/* gammacert-read-hdf5: the data sets of an HDF5 file, alone or inside a .keras archive. */
#include "formats/helpers/allocator.h"
#include "formats/helpers/archive.h"
#include "formats/helpers/keras.h"

#include <math.h>

/* Nothing but an inflated array, or a chunk of one, is much longer than the file. */
enum { SPARE_BYTES = 128 << 20 };

static hid_t file = H5I_INVALID_HID;
static size_t file_length;

static void open_path(const char *path)
{
    H5PLset_loading_state(0); /* a file may name a filter, but never has its code loaded */
    file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
}

static bool open_file(struct gc_span bytes, const char *path, struct gc_reason *why)
{
    file_length = bytes.length;
    gc_limit_requests(SPARE_BYTES + file_length);
    return gc_open_by_name(open_path, bytes, path, why);
}

static bool is_bfloat(hid_t set)
{
    GC_FREED char *type = gc_text_attribute(set, ".", "dtype"); /* Keras marks it so */
    return type && strcmp(type, "bfloat16") == 0;
}

/* Only the standard layouts, so that the bits are taken as they are stored. */
static struct gc_tensor type_of(hid_t set, hid_t type)
{
    const struct {
        enum gc_element element;
        hid_t little, big;
    } known[] = {
        {GC_FLOAT, H5T_IEEE_F64LE, H5T_IEEE_F64BE},  {GC_FLOAT, H5T_IEEE_F32LE, H5T_IEEE_F32BE},
        {GC_SIGNED, H5T_STD_I64LE, H5T_STD_I64BE},   {GC_SIGNED, H5T_STD_I32LE, H5T_STD_I32BE},
        {GC_SIGNED, H5T_STD_I16LE, H5T_STD_I16BE},   {GC_SIGNED, H5T_STD_I8LE, H5T_STD_I8BE},
        {GC_UNSIGNED, H5T_STD_U64LE, H5T_STD_U64BE}, {GC_UNSIGNED, H5T_STD_U32LE, H5T_STD_U32BE},
        {GC_UNSIGNED, H5T_STD_U16LE, H5T_STD_U16BE}, {GC_UNSIGNED, H5T_STD_U8LE, H5T_STD_U8BE},
    };
    H5T_class_t class = H5Tget_class(type);
    struct gc_tensor tensor =
        gc_tensor(class == H5T_STRING ? GC_CHARACTERS : GC_OTHER, H5Tget_size(type));
    size_t sign, exponent, exponent_bits, fraction, fraction_bits;
    for (size_t k = 0; k < GC_COUNT(known); k++) {
        if (H5Tequal(type, known[k].little) > 0 || H5Tequal(type, known[k].big) > 0)
            tensor.element = known[k].element;
    }
    if (class == H5T_FLOAT && tensor.size == 2 && H5Tget_ebias(type) == 15 &&
        H5Tget_fields(type, &sign, &exponent, &exponent_bits, &fraction, &fraction_bits) >= 0 &&
        sign == 15 && exponent == 10 && exponent_bits == 5 && fraction == 0 && fraction_bits == 10)
        tensor.element = GC_FLOAT;
    if (class == H5T_OPAQUE && tensor.size == 2 && is_bfloat(set))
        tensor.element = GC_BFLOAT;
    if (class == H5T_ENUM && tensor.size == 1 && H5Tget_nmembers(type) == 2 &&
        H5Tget_member_index(type, "FALSE") == 0 && H5Tget_member_index(type, "TRUE") == 1)
        tensor.element = GC_BOOLEAN; /* as h5py writes them */
    tensor.big_endian = H5Tget_order(type) == H5T_ORDER_BE;
    return tensor;
}

/* Data in other files is never read. */
static bool is_elsewhere(hid_t set)
{
    hid_t creation = H5Dget_create_plist(set);
    bool elsewhere = H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0;
    H5Pclose(creation);
    return elsewhere;
}

/* Whether the attribute names a number that stands for "missing". NaN is refused as an entry. */
static bool marks_missing(hid_t set, const char *name)
{
    if (H5Aexists(set, name) <= 0)
        return false;
    double mark = 0;
    hid_t attribute = H5Aopen(set, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    if (H5Sget_simple_extent_npoints(space) == 1)
        H5Aread(attribute, H5T_NATIVE_DOUBLE, &mark);
    H5Sclose(space);
    H5Aclose(attribute);
    return !isnan(mark);
}

/* The stored numbers are not the matrix: netCDF scales or masks them, and pandas reorders them. */
static bool is_encoded(hid_t set, hid_t group)
{
    return H5Aexists(set, "scale_factor") > 0 || H5Aexists(set, "add_offset") > 0 ||
           marks_missing(set, "_FillValue") || marks_missing(set, "missing_value") ||
           H5Aexists(group, "pandas_type") > 0;
}

/* Octave and MATLAB mark their arrays, which lie by columns and have their axes reversed. */
static struct gc_tensor tensor_of(hid_t set, hid_t group)
{
    if (is_elsewhere(set) || is_encoded(set, group))
        return gc_tensor(GC_OTHER, 0);
    hsize_t lengths[H5S_MAX_RANK];
    hid_t type = H5Dget_type(set), space = H5Dget_space(set);
    struct gc_tensor tensor = type_of(set, type);
    int rank = H5Sget_simple_extent_dims(space, lengths, NULL);
    tensor.column_major =
        H5Aexists(group, "OCTAVE_NEW_FORMAT") > 0 || H5Aexists(set, "MATLAB_class") > 0;
    for (int k = 0; k < rank; k++)
        gc_tensor_add_axis(&tensor, lengths[tensor.column_major ? rank - 1 - k : k]);
    if (H5Sget_simple_extent_type(space) == H5S_NULL)
        gc_tensor_add_axis(&tensor, 0);
    H5Tclose(type);
    H5Sclose(space);
    return rank < 0 ? gc_tensor(GC_OTHER, 0) : tensor;
}

struct walk {
    struct gc_members *members;
    struct gc_reason *why;
    const char *path; /* of the group, with its slash */
    size_t depth, *visits;
};

/* A soft link is another name for something that is listed anyway; other links lead outside. */
static herr_t visit(hid_t group, const char *name, const H5L_info_t *link, void *data)
{
    enum { MAX_VISITS = 200000 };
    const struct walk *walk = data;
    if (link->type == H5L_TYPE_SOFT)
        return 0;
    if (++*walk->visits > MAX_VISITS || walk->depth == GC_MAX_DEPTH) {
        gc_fail(walk->why, "the file is past the limit of %d groups and arrays, nested %d deep",
                MAX_VISITS, GC_MAX_DEPTH);
        return -1;
    }
    hid_t object = link->type == H5L_TYPE_HARD ? H5Oopen(group, name, H5P_DEFAULT) : -1;
    H5I_type_t kind = object < 0 ? H5I_BADID : H5Iget_type(object);
    GC_FREED char *path = gc_printed("%s%s%s", walk->path, name, kind == H5I_GROUP ? "/" : "");
    herr_t status = 0;
    if (kind == H5I_GROUP) {
        struct walk inner = {walk->members, walk->why, path, walk->depth + 1, walk->visits};
        status = H5Literate(object, H5_INDEX_NAME, H5_ITER_INC, NULL, visit, &inner);
    } else if (kind != H5I_DATATYPE) {
        struct gc_tensor tensor = object < 0 ? gc_tensor(GC_OTHER, 0) : tensor_of(object, group);
        status = gc_members_add(walk->members, path, &tensor, 0, walk->why) ? 0 : -1;
    }
    if (object >= 0)
        H5Oclose(object);
    return status;
}

static bool open_keras_archive(struct gc_bytes *configuration, struct gc_span bytes,
                               struct gc_reason *why)
{
    struct gc_bytes weights = {0};
    zip_t *archive = gc_archive_open(bytes, why);
    bool ok = archive &&
              gc_archive_load(configuration, archive, bytes.length, "config.json", why) &&
              gc_archive_load(&weights, archive, bytes.length, GC_KERAS_WEIGHTS, why) &&
              open_file((struct gc_span){weights.at, weights.length}, NULL, why);
    free(weights.at);
    return ok;
}

bool gc_container_list(struct gc_members *members, GC_UNUSED const char **kind,
                       struct gc_span bytes, const char *path, struct gc_reason *why)
{
    static struct gc_bytes configuration;
    size_t visits = 0;
    if (gc_is_zip(bytes) ? !open_keras_archive(&configuration, bytes, why)
                         : !open_file(bytes, path, why))
        return false;
    gc_say(why, "the HDF5 file is truncated or corrupt");
    if (file < 0 || H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, visit,
                               &(struct walk){members, why, "", 0, &visits}) < 0)
        return false;
    return gc_keras_state_layers(members, file, configuration.at, why);
}

bool gc_container_load(struct gc_message parts[GC_MAX_PIECES], const struct gc_member *member,
                       struct gc_reason *why)
{
    static char *buffer;
    if (!gc_check_entries(&(struct gc_reading){.why = why}, member->tensor.count))
        return false;
    hid_t set = H5Dopen2(file, member->name, H5P_DEFAULT);
    if (set < 0 || !gc_hdf5_is_stored(set))
        return gc_fail(why, GC_NOT_STORED);
    *parts =
        (struct gc_message){GC_PART, member->tensor.count * member->tensor.size, member->tensor};
    gc_limit_requests(SPARE_BYTES + file_length + 2 * parts->length);
    free(buffer);
    parts->tensor.data = buffer = gc_allocate(parts->length, 1);
    gc_prefer_huge_pages(buffer, parts->length);
    return H5Dread(set, H5Dget_type(set), H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer) >= 0 ||
           gc_fail(why, "the data is corrupt, or compressed by a filter that HDF5 itself lacks");
}
