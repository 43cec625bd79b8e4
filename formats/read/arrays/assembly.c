/* Sparse arrays of machine numbers, as exact matrices. */
#include "formats/read/arrays/binary.h"

static bool inconsistent(const struct gc_assembly *sparse)
{
    return gc_fail(sparse->reading->why, "the sparse matrix is corrupt: an index is out of range");
}

bool gc_assembly_add(struct gc_assembly *sparse, size_t i, size_t j, size_t k)
{
    struct gc_number x;
    if (i >= sparse->rows || j >= sparse->columns || k >= sparse->values.count)
        return inconsistent(sparse);
    if (!gc_tensor_entry(&x, &sparse->values, k, i, j, sparse->reading->why))
        return false;
    gc_entries_add(&sparse->entries, i, j, &x);
    return gc_check_entries(sparse->reading, sparse->entries.value.n);
}

bool gc_assembly_add_compressed(struct gc_assembly *sparse, const struct gc_tensor *starts,
                                const struct gc_tensor *indices, bool by_column, size_t height,
                                size_t width)
{
    size_t lines = (by_column ? sparse->columns : sparse->rows) / height, k = 0;
    if (starts->count != lines + 1 || gc_tensor_index(starts, 0) != 0)
        return inconsistent(sparse);
    for (size_t line = 0; line < lines; line++) {
        size_t end = gc_tensor_index(starts, line + 1);
        if (end < k || end > indices->count)
            return inconsistent(sparse);
        for (; k < end; k++) {
            size_t index = gc_tensor_index(indices, k);
            if (index > GC_MAX_NEURONS)
                return inconsistent(sparse);
            for (size_t p = 0; p < height * width; p++) {
                size_t i = line * height + p / width, j = index * width + p % width;
                size_t value = sparse->values.column_major
                                   ? k + indices->count * (p / width + height * (p % width))
                                   : k * height * width + p;
                if (!gc_assembly_add(sparse, by_column ? j : i, by_column ? i : j, value))
                    return false;
            }
        }
    }
    return true;
}

/*
 * SciPy adds repeated entries in their own type. So true and true is true, while a sum of integers
 * may wrap around, and the network that SciPy shows is then not the sum.
 */
static bool settle_repeats(struct gc_assembly *sparse, size_t repeats)
{
    struct gc_matrix *A = &sparse->reading->matrix;
    enum gc_element element = sparse->values.element;
    int bits = 8 * (int)sparse->values.size - (element == GC_SIGNED);
    struct gc_number least = gc_number_of(true, 1, bits, 0), past = gc_number_of(false, 1, bits, 0);
    bool integers = element == GC_SIGNED || element == GC_UNSIGNED, fits = true;
    for (size_t k = 0; k < A->nonzeros; k++) {
        if (element == GC_BOOLEAN)
            gc_number_copy(&A->value[k], &gc_one);
        if (integers && (gc_number_compare(&A->value[k], &least) < 0 ||
                         gc_number_compare(&A->value[k], &past) >= 0))
            fits = false;
    }
    gc_note(sparse->reading, "%zu repeated pair%s %s", repeats, gc_plural(repeats),
            element == GC_BOOLEAN ? "merged" : "summed");
    return fits || gc_fail(sparse->reading->why, "repeated entries add up to more than their "
                                                 "integer type holds, so their sum is ambiguous");
}

bool gc_assembly_finish(struct gc_assembly *sparse, bool ok)
{
    if (ok) {
        size_t repeats = gc_entries_finish(&sparse->reading->matrix, &sparse->entries, sparse->rows,
                                           sparse->columns);
        gc_tensor_note_type(sparse->reading, &sparse->values);
        ok = repeats == 0 || settle_repeats(sparse, repeats);
    }
    gc_entries_clear(&sparse->entries);
    return ok;
}
