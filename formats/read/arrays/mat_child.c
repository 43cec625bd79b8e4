/* The only code that calls matio. It runs in a child process, whose end frees its memory. */
#include "formats/read/arrays/mat.h"

#include <matio.h>
#include <string.h>

struct child {
    struct gc_reading *reading;
    struct gc_members members; /* a place is an index in `arrays` */
    matvar_t **arrays;
    mat_t *file;
    GC_FUNCTION(Mat_Open);
    GC_FUNCTION(Mat_GetVersion);
    GC_FUNCTION(Mat_LogInitFunc);
    GC_FUNCTION(Mat_VarReadNextInfo);
    GC_FUNCTION(Mat_VarReadDataAll);
    GC_FUNCTION(Mat_VarGetNumberOfFields);
    GC_FUNCTION(Mat_VarGetStructFieldnames);
};

/* matio reports some failures only to its log, whose callback takes no argument of ours. */
static bool complained;

static void take_complaint(int level, char *message)
{
    (void)message;
    complained |= (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL)) != 0;
}

static struct gc_tensor tensor_of_type(enum matio_types type)
{
    static const struct {
        enum gc_element element;
        size_t size;
    } types[] = {
        [MAT_T_INT8] = {GC_SIGNED, 1},  [MAT_T_UINT8] = {GC_UNSIGNED, 1},
        [MAT_T_INT16] = {GC_SIGNED, 2}, [MAT_T_UINT16] = {GC_UNSIGNED, 2},
        [MAT_T_INT32] = {GC_SIGNED, 4}, [MAT_T_UINT32] = {GC_UNSIGNED, 4},
        [MAT_T_INT64] = {GC_SIGNED, 8}, [MAT_T_UINT64] = {GC_UNSIGNED, 8},
        [MAT_T_SINGLE] = {GC_FLOAT, 4}, [MAT_T_DOUBLE] = {GC_FLOAT, 8},
    };
    return (size_t)type < GC_COUNT(types) ? gc_tensor(types[type].element, types[type].size)
                                          : gc_tensor(GC_OTHER, 0);
}

/* The true type of the elements is known only once they are read. */
static struct gc_tensor shape_of(const matvar_t *array)
{
    bool numeric = array->class_type >= MAT_C_SPARSE && array->class_type <= MAT_C_UINT64;
    struct gc_tensor shape = gc_tensor(!numeric           ? GC_OTHER
                                       : array->isComplex ? GC_COMPLEX
                                                          : GC_FLOAT,
                                       8);
    for (int k = 0; array->dims && k < array->rank; k++)
        gc_tensor_add_axis(&shape, array->dims[k]);
    return shape;
}

/* Lists an array, or what is inside it under MATLAB's names: S.W, S(2).W, C{1}. */
static bool list(struct child *child, matvar_t *array, const char *name, size_t depth)
{
    struct gc_tensor shape = shape_of(array);
    bool cell = array->class_type == MAT_C_CELL;
    size_t place = child->members.n;
    if ((!cell && array->class_type != MAT_C_STRUCT) || !array->data || depth == GC_MAT_MAX_DEPTH) {
        child->arrays = gc_grow(child->arrays, place, sizeof(matvar_t *));
        child->arrays[place] = array;
        return gc_members_add(&child->members, name, &shape, place, child->reading->why);
    }
    size_t fields = cell ? 1 : child->Mat_VarGetNumberOfFields(array);
    for (size_t k = 0; k < shape.count * fields; k++) {
        struct gc_reason inner;
        const char *field = cell ? "" : child->Mat_VarGetStructFieldnames(array)[k % fields];
        if (cell)
            gc_fail(&inner, "%s{%zu}", name, k + 1);
        else if (shape.count > 1)
            gc_fail(&inner, "%s(%zu).%s", name, k / fields + 1, field);
        else
            gc_fail(&inner, "%s.%s", name, field);
        matvar_t *element = ((matvar_t **)array->data)[k];
        if (element && !list(child, element, inner.text, depth + 1))
            return false;
    }
    return true;
}

static bool list_file(struct child *child, const char *path, size_t variables)
{
    struct gc_reason *why = child->reading->why;
    const struct gc_symbol symbols[] = {
        GC_SYMBOL(child, Mat_Open),
        GC_SYMBOL(child, Mat_GetVersion),
        GC_SYMBOL(child, Mat_LogInitFunc),
        GC_SYMBOL(child, Mat_VarReadNextInfo),
        GC_SYMBOL(child, Mat_VarReadDataAll),
        GC_SYMBOL(child, Mat_VarGetNumberOfFields),
        GC_SYMBOL(child, Mat_VarGetStructFieldnames),
    };
    if (!gc_load_library(GC_MATIO_LIBRARY, symbols, GC_COUNT(symbols), why))
        return false;
    child->Mat_LogInitFunc("gammacert", take_complaint);
    child->file = child->Mat_Open(path, MAT_ACC_RDONLY);
    size_t found = 0;
    for (matvar_t *array; child->file && (array = child->Mat_VarReadNextInfo(child->file));
         found++) {
        if (array->name && *array->name && !list(child, array, array->name, 0))
            return false;
    }
    if (found == 0)
        return gc_fail(why, "the MAT file is truncated, corrupt or empty");
    return child->reading->options->key || (found >= variables && !complained) ||
           gc_fail(why, "some variables of the MAT file are corrupt or of a kind that cannot be "
                        "read; name the one that is meant with --key, or as FILE:KEY for a vector");
}

static bool describe(struct gc_mat_reply *reply, const void **parts, struct child *child,
                     const struct gc_member *member, const char *path)
{
    matvar_t *array = child->arrays[member->place];
    bool is_sparse = array->class_type == MAT_C_SPARSE;
    if (!gc_tensor_check_shape(child->reading, &member->tensor) ||
        (!is_sparse && !gc_check_entries(child->reading, member->tensor.count)))
        return false;
    complained = false;
    if (child->Mat_VarReadDataAll(child->file, array) != 0 || complained || !array->data)
        return gc_fail(child->reading->why, "the data is truncated or corrupt");
    if (child->Mat_GetVersion(child->file) == MAT_FT_MAT73 &&
        !gc_mat_check_chunks(path, member->name, child->reading->why))
        return false;
    struct gc_tensor type = tensor_of_type(array->data_type);
    *reply = (struct gc_mat_reply){.parts = 1,
                                   type.element,
                                   type.size,
                                   member->tensor.rows,
                                   member->tensor.columns,
                                   {array->nbytes}};
    parts[0] = array->data;
    if (is_sparse) {
        const mat_sparse_t *sparse = array->data;
        reply->parts = 3;
        reply->bytes[0] = sparse->ndata * type.size;
        reply->bytes[1] = sparse->njc * sizeof *sparse->jc;
        reply->bytes[2] = sparse->nir * sizeof *sparse->ir;
        parts[0] = sparse->data;
        parts[1] = sparse->jc;
        parts[2] = sparse->ir;
    }
    gc_fail(&reply->text, "%s", member->name);
    return true;
}

void gc_mat_answer(FILE *out, struct gc_reading *reading, const char *path, size_t variables)
{
    static struct child child;
    struct gc_mat_reply reply = {0};
    const void *parts[3] = {0};
    const struct gc_member *member = NULL;
    child.reading = reading;
    if (!list_file(&child, path, variables) ||
        !(member = gc_members_choose(reading, &child.members)) ||
        !(describe(&reply, parts, &child, member, path) || gc_member_failed(member, reading->why)))
        reply.text = *reading->why;
    fwrite(&reply, sizeof reply, 1, out);
    for (size_t k = 0; k < GC_COUNT(parts); k++) {
        if (parts[k])
            fwrite(parts[k], 1, reply.bytes[k], out);
    }
}
