/* Which columns of an edge list hold the source, the target and the weight. */
#include "formats/read/text/layout.h"

#include <ctype.h>
#include <string.h>

/* A row and a column name an entry of the matrix, so the column is the source. */
static const char sources[] = " source sources src from pre presyn presynaptic sender origin "
                              "fromnode sourceid col column ";
static const char targets[] = " target targets tgt trg dst dest destination to post postsyn "
                              "postsynaptic receiver tonode targetid row ";
static const char weights[] = " weight weights w value strength count synapses syn ";
static const char not_weights[] = " id index idx unnamed delay time timestamp date year type class "
                                  "layer label distance length key ";
static const char neurons[] = " name id node neuron cell vertex unit ";

/* Whether a word of the cell is in the list. "preRoot_id" has the words pre, root and id. */
static bool has_word(struct gc_span cell, const char *list)
{
    for (size_t k = 0; k < cell.length && cell.length < 100;) {
        char word[104] = " ";
        size_t length = 1;
        while (k < cell.length && isalpha((unsigned char)cell.at[k]) &&
               !(length > 1 && isupper((unsigned char)cell.at[k]) &&
                 islower((unsigned char)cell.at[k - 1])))
            word[length++] = (char)tolower((unsigned char)cell.at[k++]);
        word[length] = ' ';
        if (length > 1 && strstr(list, word))
            return true;
        k += length == 1;
    }
    return false;
}

static bool is_word(struct gc_span cell, const char *word)
{
    return cell.length == strlen(word) && strncasecmp(cell.at, word, cell.length) == 0;
}

static bool names_end(struct gc_span cell, const char *end)
{
    return has_word(cell, end) && !has_word(cell, end == sources ? targets : sources);
}

/* The column that names this end of an edge; of several, a bare word or an id is preferred. */
static size_t find_end(const struct gc_row *header, const char *end, size_t *equals)
{
    size_t best = SIZE_MAX;
    int best_rank = 0;
    *equals = 0;
    for (size_t k = 0; k < header->count; k++) {
        struct gc_span cell = header->cell[k];
        if (!names_end(cell, end))
            continue;
        bool bare = is_word(cell, end == sources ? "source" : "target") ||
                    is_word(cell, end == sources ? "from" : "to") ||
                    is_word(cell, end == sources ? "pre" : "post");
        int rank = bare ? 3 : has_word(cell, " id ") ? 2 : 1;
        *equals = rank > best_rank ? 1 : *equals + (rank == best_rank);
        if (rank > best_rank) {
            best_rank = rank;
            best = k;
        }
    }
    return best;
}

bool gc_header_tells_direction(const struct gc_row *header)
{
    size_t equals;
    return header->count < 100 && find_end(header, sources, &equals) != SIZE_MAX &&
           find_end(header, targets, &equals) != SIZE_MAX;
}

bool gc_header_names_weight(const struct gc_row *header)
{
    size_t count = 0;
    for (size_t k = 0; k < header->count; k++)
        count += has_word(header->cell[k], weights);
    return count == 1 && header->count > 2 && !has_word(header->cell[0], weights) &&
           !has_word(header->cell[1], weights);
}

bool gc_header_names_neurons(const struct gc_row *header)
{
    return has_word(gc_cell_at(header, 0), neurons) && has_word(gc_cell_at(header, 1), neurons);
}

bool gc_header_has_corner(const struct gc_row *header)
{
    const char *corners = " id index name label node neuron unnamed ";
    return has_word(header->cell[0], corners) && !has_word(gc_cell_at(header, 1), corners) &&
           !gc_header_names_weight(header);
}

size_t gc_first_named_column(const struct gc_row *header)
{
    return header && header->cell[0].length == 0 && gc_cell_at(header, 1).length > 0;
}

static bool find_given(size_t *out, struct gc_span name, const struct gc_layout *layout,
                       const struct gc_edge_columns *columns)
{
    uint64_t number;
    size_t matches = 0;
    if (gc_cell_digits(&number, name) && number >= 1 && number <= columns->width) {
        *out = number - 1;
        return true;
    }
    for (size_t k = 0; layout->header && k < layout->header->count; k++) {
        struct gc_span cell = layout->header->cell[k];
        if (cell.length == name.length && strncasecmp(cell.at, name.at, name.length) == 0) {
            *out = k + columns->shift;
            matches++;
        }
    }
    return matches == 1 ||
           gc_fail(layout->reading->why,
                   "--columns: %s column is called '%.*s'; give %sa number from 1 to %zu",
                   matches ? "more than one" : "no", GC_SHOWN(name),
                   layout->header ? "a name from the header or " : "", columns->width);
}

static bool take_given(struct gc_edge_columns *out, const struct gc_layout *layout)
{
    struct gc_row given = {0};
    size_t *place[] = {&out->source, &out->target, &out->weight};
    gc_split(&given, gc_span_of(layout->reading->options->columns), ',');
    bool ok =
        given.count == 2 || given.count == 3 ||
        gc_fail(layout->reading->why, "--columns takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT");
    for (size_t k = 0; ok && k < given.count && k < GC_COUNT(place); k++)
        ok = find_given(place[k], given.cell[k], layout, out);
    gc_row_clear(&given);
    if (ok &&
        (out->source == out->target || out->source == out->weight || out->target == out->weight))
        return gc_fail(layout->reading->why, "--columns names a column twice");
    return ok;
}

static bool find_ends(struct gc_edge_columns *out, const struct gc_layout *layout)
{
    const struct gc_row *header = layout->header;
    size_t source = SIZE_MAX, target = SIZE_MAX, source_count = 0, target_count = 0;
    size_t first = gc_first_named_column(header);
    if (header) {
        source = find_end(header, sources, &source_count);
        target = find_end(header, targets, &target_count);
    }
    if (source_count > 1 || target_count > 1)
        return gc_fail(layout->reading->why,
                       "line %zu: the header is ambiguous: several columns could be the %s; give "
                       "--columns SOURCE,TARGET,WEIGHT",
                       header->line, source_count > 1 ? "source" : "target");
    if (source == SIZE_MAX || target == SIZE_MAX) {
        bool reversed = source == first + 1 || target == first;
        source = first + reversed;
        target = first + !reversed;
    }
    out->source = source + out->shift;
    out->target = target + out->shift;
    return true;
}

/* Whether some sampled cell of the column is a number, or a failed attempt at one. */
static bool holds_numbers(const struct gc_layout *layout, size_t column)
{
    for (size_t k = layout->first; k < layout->sampled; k++) {
        struct gc_span cell = gc_cell_at(&layout->sample[k], column);
        for (size_t p = 0; p < cell.length && !isalpha((unsigned char)*cell.at); p++) {
            if (gc_is_digit(cell.at[p]))
                return true;
        }
    }
    return false;
}

static bool find_weight(struct gc_edge_columns *out, const struct gc_layout *layout)
{
    size_t equals = 0;
    int best_rank = 0;
    for (size_t k = out->shift; k < out->width; k++) {
        struct gc_span name =
            layout->header ? gc_cell_at(layout->header, k - out->shift) : gc_span_of("");
        if (k == out->source || k == out->target || (k == 0 && name.length == 0))
            continue;
        int rank = 0;
        if (is_word(name, "weight") || is_word(name, "weights"))
            rank = 3;
        else if (holds_numbers(layout, k) || gc_cell_is_numeric(gc_cell_at(layout->typical, k)))
            rank = has_word(name, not_weights) ? 1 : 2;
        else if (has_word(name, weights) && !has_word(name, not_weights))
            rank = 2; /* so that blanks and words in it are errors */
        equals = rank > best_rank ? 1 : equals + (rank == best_rank);
        if (rank > best_rank) {
            best_rank = rank;
            out->weight = k;
        }
    }
    if (best_rank == 1 || (best_rank > 1 && equals > 1))
        return gc_fail(layout->reading->why,
                       "the weight column is ambiguous: %s; give --columns SOURCE,TARGET,WEIGHT by "
                       "name or number, as in --columns %zu,%zu,%zu, or --columns %zu,%zu for "
                       "weights of 1",
                       equals > 1 ? "several columns hold numbers"
                                  : "the name of the only column of numbers suggests no weight",
                       out->source + 1, out->target + 1, out->weight + 1, out->source + 1,
                       out->target + 1);
    return true;
}

/* R writes row numbers that have no cell in the header. */
static bool has_unnamed_index(const struct gc_layout *layout)
{
    uint64_t number;
    for (size_t k = layout->first; k < layout->sampled; k++) {
        const struct gc_row *row = &layout->sample[k];
        if (row->count != layout->header->count + 1 || !gc_cell_digits(&number, row->cell[0]) ||
            number != k - layout->first + 1 || !row->unquoted)
            return false;
    }
    return true;
}

bool gc_find_edge_columns(struct gc_edge_columns *out, const struct gc_layout *layout)
{
    *out = (struct gc_edge_columns){SIZE_MAX, SIZE_MAX, SIZE_MAX, layout->typical->count};
    if (layout->header) {
        out->shift = has_unnamed_index(layout);
        out->width = layout->header->count + out->shift;
    }
    if (layout->reading->options->columns)
        return take_given(out, layout);
    return find_ends(out, layout) && find_weight(out, layout);
}
