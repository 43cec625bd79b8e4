/* The labels of a table, and its columns matched to its rows by them. */
#include "formats/read/text/layout.h"

#include <ctype.h>

/* A blank label continues the one before it, as merged cells do, but only in the joined level. */
void gc_axis_add(struct gc_axis *axis, const struct gc_span *labels, size_t line)
{
    struct gc_reason joined = {""};
    for (size_t k = 0; k < axis->levels; k++) {
        struct gc_names *names = &axis->level[k];
        if (labels[k].length > 0)
            axis->latest[k] = gc_names_add(names, labels[k]);
        if (axis->levels > 1 && names->n > 0)
            gc_say(&joined, "%s%s%s", joined.text, k ? "/" : "", names->at[axis->latest[k]]);
        if (k + 1 == axis->levels && names->n <= axis->length && !*axis->flaw.text)
            gc_say(&axis->flaw, "line %zu: the label '%.*s' is %s", line, GC_SHOWN(labels[k]),
                   labels[k].length ? "a duplicate" : "blank");
    }
    if (*joined.text)
        gc_names_add(&axis->level[axis->levels], gc_span_of(joined.text));
    axis->length++;
}

void gc_axis_clear(struct gc_axis *axis)
{
    for (size_t k = 0; k <= axis->levels; k++)
        gc_names_clear(&axis->level[k]);
}

/* Equal but for case, punctuation and the X that R puts before a digit. */
static bool alike(const char *a, const char *b)
{
    b += *b == 'X' && gc_is_digit(*a);
    for (;; a++, b++) {
        while (*a > 0 && !isalnum(*a))
            a++;
        while (*b > 0 && !isalnum(*b))
            b++;
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

/* How the labels of two sides compare. Between levels, the later answer prevails. */
enum agreement { UNRELATED, ALIKE_IN_PLACE, EQUAL, PARTLY_MOVED, REORDERED };

static enum agreement compare(const struct gc_names *rows, const struct gc_names *columns)
{
    size_t same = 0, found = 0, moved = 0;
    for (size_t k = 0; k < rows->n; k++) {
        size_t place = gc_names_find(rows, gc_span_of(columns->at[k]));
        same += alike(rows->at[k], columns->at[k]);
        found += place < rows->n;
        moved += place < rows->n && place != k;
    }
    if (found == rows->n)
        return moved ? REORDERED : EQUAL;
    enum gc_numbering left = gc_numbering(rows->at, rows->n),
                      above = gc_numbering(columns->at, rows->n);
    if (left >= GC_COUNTING && above >= GC_COUNTING)
        return ALIKE_IN_PLACE;
    if (moved)
        return PARTLY_MOVED;
    bool one_side_counts = (left >= GC_COUNTING && !above) || (above >= GC_COUNTING && !left);
    return same + 1 >= rows->n || one_side_counts ? ALIKE_IN_PLACE : UNRELATED;
}

static void move_columns(struct gc_matrix *A, const struct gc_names *rows,
                         const struct gc_names *columns)
{
    struct gc_entries entries = {0};
    GC_SCOPED(gc_indices) place = {0};
    for (size_t j = 0; j < columns->n; j++)
        gc_indices_push(&place, gc_names_find(rows, gc_span_of(columns->at[j])));
    for (size_t i = 0; i < rows->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++)
            gc_entries_add(&entries, i, place.at[A->index[k]], &A->value[k]);
    }
    gc_matrix_clear(A);
    gc_entries_finish(A, &entries, rows->n, rows->n);
}

/* The first level that tells all neurons apart, or NULL. Row numbers come last. */
static struct gc_names *best_level(struct gc_axis *axis)
{
    struct gc_names *best = NULL;
    for (size_t k = 0; axis->levels > 0 && k <= axis->levels; k++) {
        if (axis->level[k].n == axis->length &&
            (!best || (k < axis->levels && gc_numbering(best->at, best->n) == GC_ROW_NUMBERS)))
            best = &axis->level[k];
    }
    return best;
}

/* Sets `left` to the level of the rows that the header matches best. */
static bool match(struct gc_reading *reading, struct gc_names **left, struct gc_axis *rows,
                  struct gc_axis *columns, size_t line)
{
    enum agreement best = UNRELATED;
    const struct gc_names *above = best_level(columns);
    for (struct gc_names *r = rows->level; r <= rows->level + rows->levels; r++) {
        for (struct gc_names *c = columns->level; c <= columns->level + columns->levels; c++) {
            if (r->n == rows->length && c->n == rows->length && compare(r, c) > best) {
                best = compare(r, c);
                *left = r;
                above = c;
            }
        }
    }
    if (best == REORDERED) {
        move_columns(&reading->matrix, *left, above);
        gc_note(reading, "columns reordered to match the row labels");
    }
    if (best == ALIKE_IN_PLACE)
        gc_note(reading, "columns taken by position, not by label");
    if (best != UNRELATED && best != PARTLY_MOVED)
        return true;
    size_t k = 0;
    while (gc_names_find(*left, gc_span_of(above->at[k])) < above->n)
        k++;
    return gc_fail_at(reading, line,
                      "no row has the column label '%.60s'. If the columns are in the order of the "
                      "rows, give --format by-position",
                      above->at[k]);
}

bool gc_match_axes(struct gc_reading *reading, struct gc_axis *rows, struct gc_axis *columns,
                   size_t header_line)
{
    struct gc_names *left = best_level(rows), *above = best_level(columns);
    bool by_position = reading->format.by_position, square = rows->length == columns->length;
    if (!by_position && rows->levels > 0 && !left)
        return gc_fail(reading->why, "%s%s", rows->flaw.text,
                       reading->neurons ? "" : "; to go by the order, give --format by-position");
    if (!by_position && columns->levels > 0 && !above)
        return gc_fail(reading->why, "%s%s", columns->flaw.text,
                       reading->neurons ? "" : "; to go by the order, give --format no-header");
    if (left && above && square && by_position)
        gc_note(reading, "columns taken by position, not by label");
    else if (left && above && square && !match(reading, &left, rows, columns, header_line))
        return false;
    /* A column of row numbers names the neurons less well than a header does. */
    bool from_header =
        !left || rows->length < reading->matrix.columns ||
        (above && square && !by_position && gc_numbering(left->at, left->n) == GC_ROW_NUMBERS &&
         !gc_numbering(above->at, above->n));
    struct gc_names *names = from_header ? above : left;
    if (!names)
        return true;
    struct gc_span last = gc_span_of(names->at[names->n - 1]);
    if (!reading->format.exact_names && !reading->neurons && names->n > 1 &&
        (gc_has_word(last, "total totals") || gc_is_one_of(last, "sum all")))
        return gc_fail(reading->why,
                       "the last label, '%.*s', is ambiguous: a neuron, or the sums of the rows "
                       "and columns; remove them, or give --format exact-names",
                       GC_SHOWN(last));
    const char *side = names == rows->level ? "first column" : "rows";
    gc_note(reading, "labels from the %s", from_header ? "header" : side);
    return gc_names_to_labels(reading, names);
}
