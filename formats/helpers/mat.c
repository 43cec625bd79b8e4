/* gammacert-read-mat: MAT versions 5 to 7.3, through matio. */
#include "formats/helpers/mat.h"

#include <matio.h>
#include <stdlib.h>
#include <string.h>

static mat_t *file;
static hid_t hdf5_file; /* the same file, if it is of version 7.3 */

/* A member's place is an index here. */
static struct listed {
    matvar_t *array;
    const struct gc_mat_route *route;
} * listed;

/* matio reports some failures only to its log. */
static bool complained;

static void take_complaint(int level, GC_UNUSED const char *message)
{
    complained |= (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL)) != 0;
}

static struct gc_tensor with_shape(struct gc_tensor tensor, const matvar_t *array)
{
    for (int k = 0; array && array->dims && k < array->rank; k++)
        gc_tensor_add_axis(&tensor, array->dims[k]);
    return tensor;
}

/* The true type of the elements is known only once they are read. */
static enum gc_element kind_of(const matvar_t *array)
{
    if (array && array->class_type >= MAT_C_SPARSE && array->class_type <= MAT_C_UINT64)
        return array->isComplex ? GC_COMPLEX : GC_FLOAT;
    return array && array->class_type == MAT_C_CHAR ? GC_CHARACTERS : GC_OTHER;
}

/* Lists an array, or what is inside it under MATLAB's names: S.W, S(2).W, C{1}. */
static bool list(struct gc_members *members, matvar_t *array, const char *name,
                 struct gc_mat_route step, size_t depth, struct gc_reason *why)
{
    struct gc_tensor shape = with_shape(gc_tensor(kind_of(array), 8), array);
    struct gc_mat_route *route = memcpy(gc_allocate(1, sizeof step), &step, sizeof step);
    bool cell = array && array->class_type == MAT_C_CELL;
    bool structure = array && array->class_type == MAT_C_STRUCT;
    size_t fields = structure ? Mat_VarGetNumberOfFields(array) : 1;
    if (fields == 0 || (!cell && !structure) || !array->data || depth == GC_MAX_DEPTH) {
        if (fields == 0)
            gc_tensor_add_axis(&shape, 0);
        listed = gc_grow(listed, members->n, sizeof *listed);
        listed[members->n] = (struct listed){array, route};
        return gc_members_add(members, name, &shape, members->n, why);
    }
    /* Where a struct lacks the attribute that lists its fields, matio finds only the first. */
    if (hdf5_file && structure && fields == 1 && gc_mat_stored_fields(hdf5_file, route) > 1)
        complained = true;
    for (size_t k = 0; k < shape.count * fields; k++) {
        struct gc_reason inner;
        const char *field = cell ? NULL : Mat_VarGetStructFieldnames(array)[k % fields];
        if (cell)
            gc_say(&inner, "%s{%zu}", name, k + 1);
        else if (shape.count > 1)
            gc_say(&inner, "%s(%zu).%s", name, k / fields + 1, field);
        else
            gc_say(&inner, "%s.%s", name, field);
        if (!list(members, ((matvar_t **)array->data)[k], inner.text,
                  (struct gc_mat_route){route, field, k / fields}, depth + 1, why))
            return false;
    }
    return true;
}

static void open_path(const char *path)
{
    Mat_LogInitFunc("gammacert", (void *)take_complaint); /* releases differ on the const */
    file = Mat_Open(path, MAT_ACC_RDONLY);
    if (file && Mat_GetVersion(file) == MAT_FT_MAT73)
        hdf5_file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
}

bool gc_container_list(struct gc_members *members, GC_UNUSED const char **kind,
                       struct gc_span bytes, const char *path, struct gc_reason *why)
{
    size_t variables = 0, found = 0;
    if (gc_mat_version(bytes) == GC_MAT_5 && !gc_mat_check(&variables, bytes, why))
        return false;
    if (!gc_open_by_name(open_path, bytes, path, why))
        return false;
    for (matvar_t *array; file && (array = Mat_VarReadNextInfo(file)); found++) {
        const char *name = array->name && *array->name ? array->name : "(objects)";
        if (!list(members, array, name, (struct gc_mat_route){.name = name}, 0, why))
            return false;
    }
    if (found == 0)
        return gc_fail(why, "the MAT file is truncated, corrupt or empty");
    return (found >= variables && !complained) ||
           list(members, NULL, "(corrupt or unknown variables)", (struct gc_mat_route){0}, 0, why);
}

static struct gc_tensor type_of(const matvar_t *array)
{
    static const enum gc_element elements[] = {
        [MAT_T_INT8] = GC_SIGNED,     [MAT_T_UINT8] = GC_UNSIGNED,  [MAT_T_INT16] = GC_SIGNED,
        [MAT_T_UINT16] = GC_UNSIGNED, [MAT_T_INT32] = GC_SIGNED,    [MAT_T_UINT32] = GC_UNSIGNED,
        [MAT_T_INT64] = GC_SIGNED,    [MAT_T_UINT64] = GC_UNSIGNED, [MAT_T_SINGLE] = GC_FLOAT,
        [MAT_T_DOUBLE] = GC_FLOAT,
    };
    enum matio_types type = array->data_type;
    if (array->isLogical && type == MAT_T_UINT8)
        return gc_tensor(GC_BOOLEAN, 1);
    return gc_tensor((size_t)type < GC_COUNT(elements) ? elements[type] : GC_OTHER,
                     Mat_SizeOf(type));
}

static struct gc_message part_of(struct gc_tensor tensor, const void *data, size_t length)
{
    tensor.data = data ? data : "";
    tensor.big_endian = GC_BIG_ENDIAN;
    tensor.column_major = true;
    return (struct gc_message){GC_PART, data ? length : 0, tensor};
}

static struct gc_message vector_of(struct gc_tensor tensor, const void *data, size_t count)
{
    gc_tensor_add_axis(&tensor, count);
    return part_of(tensor, data, count * tensor.size);
}

bool gc_container_load(struct gc_message parts[GC_MAX_PIECES], const struct gc_member *member,
                       struct gc_reason *why)
{
    matvar_t *array = listed[member->place].array;
    bool dense = array->class_type != MAT_C_SPARSE;
    if (dense && !gc_check_entries(&(struct gc_reading){.why = why}, member->tensor.count))
        return false;
    complained = false;
    if (Mat_VarReadDataAll(file, array) != 0 || complained || !array->data)
        return gc_fail(why, "the data is truncated or corrupt");
    if (hdf5_file && !gc_mat_is_stored(hdf5_file, listed[member->place].route))
        return gc_fail(why, GC_NOT_STORED);
    if (dense) {
        parts[GC_VALUES] = part_of(with_shape(type_of(array), array), array->data, array->nbytes);
        return true;
    }
    const mat_sparse_t *sparse = array->data;
    struct gc_tensor index = gc_tensor(GC_UNSIGNED, sizeof *sparse->ir);
    struct gc_tensor value = sparse->ndata ? type_of(array) : gc_tensor(GC_FLOAT, 8);
    parts[GC_VALUES] = vector_of(value, sparse->data, sparse->ndata);
    parts[GC_COLUMN_STARTS] = vector_of(index, sparse->jc, sparse->njc);
    parts[GC_ROW_INDICES] = vector_of(index, sparse->ir, sparse->nir);
    return true;
}
