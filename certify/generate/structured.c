/* Cellular networks from a template, and bidirectional associative memories. */
#include "certify/generate/generate.h"

#include "formats/read/reading.h"

/* The cell that stands at `place` on a line of `length` cells, or -1 for none. */
static long cell_at(long place, long length, enum gc_border border)
{
    if (place >= 0 && place < length)
        return place;
    if (border == GC_BORDER_PERIODIC)
        return (place % length + length) % length;
    if (border == GC_BORDER_ZERO_FLUX)
        return place < 0 ? 0 : length - 1;
    return -1;
}

static bool check_neurons(double n, struct gc_reason *why)
{
    return n <= GC_MAX_NEURONS ||
           gc_fail(why, "%.0f neurons are past the limit of %d", n, GC_MAX_NEURONS);
}

bool gc_generate_cellular(struct gc_matrix *W, const struct gc_matrix *template, size_t rows,
                          size_t columns, enum gc_border border, struct gc_reason *why)
{
    size_t n = rows * columns;
    if (template->rows % 2 == 0 || template->columns % 2 == 0)
        return gc_fail(why, "the template is %zu x %zu, so it has no centre; its sizes must be odd",
                       template->rows, template->columns);
    if (!check_neurons(n, why) || !gc_generate_fits((double)n * template->nonzeros, why))
        return false;
    struct gc_entries entries = {0};
    for (size_t cell = 0; cell < n; cell++) {
        for (size_t a = 0; a < template->rows; a++) {
            long i = cell_at((long)(cell / columns + a) - (long)(template->rows / 2), (long)rows,
                             border);
            for (size_t k = template->start[a]; i >= 0 && k < template->start[a + 1]; k++) {
                long j = cell_at((long)(cell % columns + template->index[k]) -
                                     (long)(template->columns / 2),
                                 (long)columns, border);
                struct gc_number weight = {0};
                if (j < 0)
                    continue;
                gc_number_copy(&weight, &template->value[k]);
                gc_entries_add(&entries, cell, (size_t)i * columns + (size_t)j, &weight);
            }
        }
    }
    gc_entries_finish(W, &entries, n, n);
    return true;
}

static void append_rows(struct gc_matrix *W, const struct gc_matrix *A, size_t offset)
{
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            gc_matrix_push(W, offset + A->index[k], &A->value[k]);
        gc_matrix_end_row(W);
    }
}

bool gc_generate_bam(struct gc_matrix *W, const struct gc_matrix *A, const struct gc_matrix *B,
                     struct gc_reason *why)
{
    if (B->rows != A->columns || B->columns != A->rows)
        return gc_fail(why,
                       "the first matrix is %zu x %zu, so the second must be %zu x %zu, not "
                       "%zu x %zu",
                       A->rows, A->columns, A->columns, A->rows, B->rows, B->columns);
    if (!check_neurons(A->rows + B->rows, why) || !gc_generate_fits(A->nonzeros + B->nonzeros, why))
        return false;
    gc_matrix_init(W, A->rows + B->rows);
    append_rows(W, A, A->rows);
    append_rows(W, B, 0);
    return true;
}
