/* From entries in any order to compressed rows, in linear time. */
#include "formats/read/reading.h"

static void *allocate_large(size_t count, size_t size)
{
    void *memory = gc_allocate(count, size);
    gc_prefer_huge_pages(memory, count * size);
    return memory;
}

void gc_matrix_reserve(struct gc_matrix *A, size_t columns, size_t entries)
{
    size_t capacity = 1; /* a power of two, as gc_grow expects */
    while (capacity < entries)
        capacity *= 2;
    *A = (struct gc_matrix){.columns = columns, .start = gc_allocate(1, sizeof *A->start)};
    A->index = allocate_large(capacity, sizeof *A->index);
    A->value = allocate_large(capacity, sizeof *A->value);
}

void gc_entries_add(struct gc_entries *entries, size_t row, size_t column, struct gc_number *x)
{
    gc_indices_push(&entries->row, row);
    gc_indices_push(&entries->column, column);
    struct gc_vector *values = &entries->value;
    values->at = gc_grow(values->at, values->n, sizeof *values->at);
    if ((values->n & (values->n - 1)) == 0)
        gc_prefer_huge_pages(values->at, 2 * values->n * sizeof *values->at);
    values->at[values->n++] = *x;
    *x = gc_zero;
}

void gc_entries_clear(struct gc_entries *entries)
{
    gc_indices_clear(&entries->row);
    gc_indices_clear(&entries->column);
    gc_vector_clear(&entries->value);
}

struct placed {
    uint32_t column, entry;
};

static int compare_columns(const void *a, const void *b)
{
    return (int)((const struct placed *)a)->column - (int)((const struct placed *)b)->column;
}

static void sort_row(struct placed *row, size_t count)
{
    for (size_t k = 1; k < count; k++) {
        if (k > 24 && row[k - 1].column > row[k].column) {
            qsort(row, count, sizeof *row, compare_columns);
            return;
        }
        struct placed moved = row[k];
        size_t place = k;
        for (; place > 0 && row[place - 1].column > moved.column; place--)
            row[place] = row[place - 1];
        row[place] = moved;
    }
}

/* A counting sort. Row i ends at end[i]. */
static struct placed *group_by_row(uint32_t *end, const struct gc_entries *entries, size_t rows)
{
    struct placed *placed = allocate_large(entries->row.n, sizeof *placed);
    for (size_t k = 0; k < entries->row.n; k++)
        end[entries->row.at[k] + 1]++;
    for (size_t i = 0; i < rows; i++)
        end[i + 1] += end[i];
    for (size_t k = 0; k < entries->row.n; k++)
        placed[end[entries->row.at[k]]++] = (struct placed){entries->column.at[k], (uint32_t)k};
    return placed;
}

size_t gc_entries_finish(struct gc_matrix *out, struct gc_entries *entries, size_t rows,
                         size_t columns)
{
    size_t repeats = 0, count = entries->value.n;
    GC_FREED uint32_t *end = allocate_large(rows + 1, sizeof *end);
    GC_FREED struct placed *placed = group_by_row(end, entries, rows);
    struct gc_number *value = entries->value.at;
    gc_indices_clear(&entries->row);
    gc_indices_clear(&entries->column);
    gc_matrix_reserve(out, columns, count);
    for (size_t i = 0, k = 0; i < rows; i++) {
        sort_row(placed + k, end[i] - k);
        while (k < end[i]) {
            if (k + 32 < count)
                __builtin_prefetch(&value[placed[k + 32].entry]);
            size_t before = repeats;
            struct placed first = placed[k++];
            for (; k < end[i] && placed[k].column == first.column; k++, repeats++)
                gc_number_add(&value[first.entry], &value[placed[k].entry]);
            if (repeats > before)
                gc_number_copy(&value[first.entry], &value[first.entry]); /* a word, if it fits */
            gc_matrix_append(out, first.column, &value[first.entry]);
        }
        gc_matrix_end_row(out);
    }

    gc_entries_clear(entries);
    return repeats;
}
