/* What the sampled rows of a delimited file look like. */
#include "formats/read/text/layout.h"

#include <string.h>

bool gc_numeric_at(const struct gc_row *row, size_t column)
{
    return gc_cell_is_numeric(gc_cell_at(row, column));
}

size_t gc_count_numeric(const struct gc_row *row)
{
    size_t count = 0;
    for (size_t k = 0; k < row->count; k++)
        count += gc_numeric_at(row, k);
    return count;
}

bool gc_same_cell(struct gc_span a, struct gc_span b)
{
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

bool gc_row_counts(const struct gc_row *row, size_t from, uint64_t start)
{
    uint64_t value;
    for (size_t k = from; k < row->count; k++) {
        if (!gc_cell_integer(&value, row->cell[k]) || value != start + k - from)
            return false;
    }
    return row->count > from;
}

bool gc_column_counts(const struct gc_layout *layout, size_t from, uint64_t start)
{
    uint64_t value;
    for (size_t k = from; k < layout->sampled; k++) {
        if (!gc_cell_integer(&value, layout->sample[k].cell[0]) || value != start + k - from)
            return false;
    }
    return true;
}

bool gc_names_rows(const struct gc_row *header, const struct gc_layout *layout)
{
    struct gc_names names = {0};
    bool all = true;
    for (size_t k = 0; k < header->count; k++)
        gc_names_add(&names, header->cell[k]);
    for (size_t k = layout->first; all && k < layout->sampled; k++)
        all = gc_names_find(&names, layout->sample[k].cell[0]) < names.n;
    gc_names_clear(&names);
    return all;
}

bool gc_looks_like_graph(const struct gc_layout *layout, size_t from)
{
    struct gc_names ids = {0};
    size_t ends = 0, fractions = 0, rows = layout->sampled - from;
    bool plausible = true;
    for (size_t k = from; plausible && k < layout->sampled; k++) {
        const struct gc_row *row = &layout->sample[k];
        uint64_t source, target, weight = 1;
        plausible = gc_cell_integer(&source, gc_cell_at(row, 0)) &&
                    gc_cell_integer(&target, gc_cell_at(row, 1));
        if (!plausible)
            break;
        fractions +=
            row->count > 2 && *row->cell[2].at != '-' && !gc_cell_integer(&weight, row->cell[2]);
        plausible = weight != 0 || rows > 8 || !gc_cell_integer(&weight, row->cell[2]);
        gc_names_add(&ids, row->cell[0]);
        gc_names_add(&ids, row->cell[1]);
        ends += source == target ? 1 : 2;
    }
    plausible = plausible && (ids.n < ends || fractions == rows || rows > 8);
    gc_names_clear(&ids);
    return plausible;
}

bool gc_square_may_be_edges(const struct gc_layout *layout, size_t from)
{
    const struct gc_row *row = &layout->sample[from];
    size_t count = layout->sampled - from;
    bool symmetric = true;
    uint64_t id;
    if (count > 4 || count < 3 || layout->typical->count > 3 || !gc_looks_like_graph(layout, from))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!gc_cell_digits(&id, row[i].cell[0]) || !gc_cell_digits(&id, row[i].cell[1]))
            return false;
        for (size_t j = 0; j < i; j++) {
            if (gc_same_cell(row[i].cell[0], row[j].cell[0]) &&
                gc_same_cell(row[i].cell[1], row[j].cell[1]))
                return false;
            symmetric = symmetric && gc_same_cell(gc_cell_at(&row[i], j), gc_cell_at(&row[j], i));
        }
    }
    return !symmetric;
}
