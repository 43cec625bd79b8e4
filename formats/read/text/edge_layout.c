/* Where the edges of a list begin, and which columns hold the source, the target and the weight. */
#include "formats/read/text/layout.h"

#include <ctype.h>
#include <string.h>

/* A row and a column name an entry of the matrix, so the column is the source. */
static const char sources[] = "source sources src from pre presyn presynaptic sender origin "
                              "fromnode sourceid fromnodeid col column";
static const char targets[] = "target targets tgt trg dst dest destination to post postsyn "
                              "postsynaptic receiver tonode targetid tonodeid row";
static const char weights[] = "weight weights w value strength count synapses syn coupling "
                              "conductance efficacy";
static const char not_weights[] = "id index idx unnamed delay time timestamp timeset date year "
                                  "type class layer label distance length key name note notes "
                                  "comment directed";

/* The column that names this end of an edge; of several, a bare word or an id is preferred. */
static size_t find_end(const struct gc_row *header, const char *end, size_t *equals)
{
    size_t best = SIZE_MAX;
    int best_rank = 0;
    *equals = 0;
    for (size_t k = 0; header && header->count < 100 && k < header->count; k++) {
        struct gc_span cell = header->cell[k];
        if (!gc_has_word(cell, end) || gc_has_word(cell, end == sources ? targets : sources))
            continue;
        bool bare = gc_is_one_of(cell, "source target from to pre post");
        int rank = bare ? 3 : gc_has_word(cell, "id") ? 2 : 1;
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
    return find_end(header, sources, &equals) != SIZE_MAX &&
           find_end(header, targets, &equals) != SIZE_MAX;
}

bool gc_header_names_weight(const struct gc_row *header)
{
    size_t count = 0;
    for (size_t k = 0; header && header->count < 100 && k < header->count; k++)
        count += gc_has_word(header->cell[k], weights) ? 1 + (k < 2) : 0;
    return count == 1;
}

/* Whether the cell is a number, or a failed attempt at one such as 5% or tensor(5.). */
static bool attempts_number(const struct gc_row *row, size_t column)
{
    struct gc_span cell = gc_cell_at(row, column);
    for (size_t k = 0; k < cell.length; k++) {
        if (gc_is_digit(cell.at[k]) &&
            (!isalpha((unsigned char)*cell.at) || memchr(cell.at, '(', k)))
            return true;
    }
    return gc_cell_is_numeric(cell);
}

/* Whether the row names source and target, and is neither a sentence nor an edge: pre1,post1. */
static bool is_directed_header(const struct gc_sample *sample, const struct gc_row *row)
{
    if (!gc_header_tells_direction(row) || gc_count_cells(row, 0, gc_numeric_at) > 0 ||
        (row + 1 < sample->row + sample->count && gc_header_tells_direction(row + 1)))
        return false;
    struct gc_row start = {.count = 2, .cell = row->cell};
    return row->count <= sample->typical->count || sample->before[0].separator != ' ' ||
           gc_header_tells_direction(&start);
}

static bool names_neurons(const struct gc_row *row)
{
    const char *neurons = "name id node neuron cell vertex unit";
    return gc_has_word(gc_cell_at(row, 0), neurons) && gc_has_word(gc_cell_at(row, 1), neurons);
}

/* Whether a row that has a successor heads the columns, in other words or pandas's numbers. */
static bool is_header(const struct gc_sample *sample, const struct gc_row *row)
{
    const struct gc_row *typical = sample->typical;
    size_t blanks = 0;
    while (blanks < row->count && row->cell[blanks].length == 0)
        blanks++;
    if (gc_row_counts(row, blanks, 0) || (row->count > 3 && gc_row_counts(row, blanks, 1)))
        return blanks > 0 || (gc_word_at(typical, 0) && gc_word_at(typical, 1));
    if (gc_is_one_of(gc_cell_at(row, 0), "level_0")) /* a stacked table */
        return true;
    bool indexed = row->count + 1 == typical->count && typical->unquoted && /* from R */
                   gc_column_counts(sample, (size_t)(row - sample->row) + 1, 1);
    if (row->count < 2 || gc_count_cells(row, 0, attempts_number) > 0 ||
        (row->count < typical->count && !indexed) || row->count > typical->cells)
        return false;
    return gc_count_cells(typical, 0, gc_numeric_at) > 0 ||
           (names_neurons(row) && !names_neurons(row + 1));
}

static bool may_be_title(const struct gc_sample *sample, const struct gc_row *row)
{
    if (row->count == 1 || (row->count < sample->typical->count && gc_is_prose(row->text)))
        return !gc_numeric_at(row, 0);
    if (!gc_is_full(sample, row))
        return !gc_is_wordless(row->text) && !is_header(sample, row);
    bool blanks = sample->before[0].separator == ' ';
    bool wordy = gc_count_cells(row, 0, gc_numeric_at) < gc_count_cells(row + 1, 0, gc_numeric_at);
    return gc_is_prose(row->text) && !gc_header_names_weight(row) &&
           ((wordy && (row[1].line > row->line + 1 || (blanks && gc_numeric_at(row + 1, 0)))) ||
            (row + 2 < sample->row + sample->count && is_header(sample, row + 1)));
}

/* A row such as "-,-,nS" or "(id),(id),(mV)". */
static bool holds_units(const struct gc_row *row)
{
    size_t unnamed = 0;
    for (size_t k = 0; k < row->count; k++)
        unnamed += gc_cell_is_blank(row->cell[k]) || strchr("([", *row->cell[k].at);
    return unnamed >= 2 && gc_count_cells(row, 0, attempts_number) == 0;
}

void gc_find_edge_rows(struct gc_edge_layout *out, const struct gc_sample *sample)
{
    const struct gc_row *row = sample->row, *last = row + sample->count - 1;
    int choice = sample->reading->format.header;
    while (row < last && may_be_title(sample, row) &&
           (choice == GC_NO || !is_directed_header(sample, row)))
        row++;
    /* Titles can resemble edges, but a header that names the direction shows where they end. */
    for (const struct gc_row *next = row; choice != GC_NO && next <= last && next < row + 3 &&
                                          gc_count_cells(next, 0, gc_numeric_at) < 2;
         next++) {
        if (is_directed_header(sample, next)) {
            row = next;
            choice = GC_YES;
        }
        if (gc_header_tells_direction(next))
            break;
    }
    *out = (struct gc_edge_layout){sample, (size_t)(row - sample->row), .weight = SIZE_MAX};
    const struct gc_row *comment = &sample->comment;
    if (choice == GC_YES || (!choice && row < last && is_header(sample, row)))
        out->header = row++;
    else if (comment->count == sample->typical->count &&
             (gc_header_tells_direction(comment) || gc_header_names_weight(comment)))
        out->header = comment;
    row += out->header && row < last && holds_units(row);
    out->top = (size_t)(row - sample->row);
    if (!out->header || row > last)
        return;
    /* Row numbers have an empty cell in the header from pandas, and none in that from R. */
    out->shift = row->count == out->header->count + 1 &&
                 (row->unquoted || gc_header_names_weight(out->header)) &&
                 (gc_column_counts(sample, out->top, 0) || gc_column_counts(sample, out->top, 1));
    out->first = out->shift || (out->header->cell[0].length == 0 && out->header->cell[1].length);
}

struct gc_span gc_column_name(const struct gc_edge_layout *layout, size_t column)
{
    return layout->header ? gc_cell_at(layout->header, column - layout->shift) : gc_span_of("");
}

static bool find_given(size_t *out, struct gc_span name, const struct gc_edge_layout *layout)
{
    uint64_t number;
    size_t matches = 0;
    if (gc_cell_digits(&number, name) && number >= 1 && number <= layout->width) {
        *out = number - 1;
        return true;
    }
    for (size_t k = 0; layout->header && k < layout->width; k++) {
        struct gc_span cell = gc_column_name(layout, k);
        if (cell.length == name.length && strncasecmp(cell.at, name.at, name.length) == 0) {
            *out = k;
            matches++;
        }
    }
    return matches == 1 ||
           gc_fail(layout->sample->reading->why,
                   "--columns: %s column is called '%.*s'; give %sa number from 1 to %zu",
                   matches ? "more than one" : "no", GC_SHOWN(name),
                   layout->header ? "a name from the header or " : "", layout->width);
}

static bool take_given(struct gc_edge_layout *out, const struct gc_reading *reading)
{
    struct gc_row given = {0};
    size_t *place[] = {&out->source, &out->target, &out->weight};
    gc_split(&given, gc_span_of(reading->options->columns), ',');
    bool ok = given.count == 2 || given.count == 3 ||
              gc_fail(reading->why, "--columns takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT");
    for (size_t k = 0; ok && k < given.count && k < GC_COUNT(place); k++)
        ok = find_given(place[k], given.cell[k], out);
    gc_row_clear(&given);
    if (ok &&
        (out->source == out->target || out->source == out->weight || out->target == out->weight))
        return gc_fail(reading->why, "--columns names a column twice");
    return ok;
}

static bool find_ends(struct gc_edge_layout *out)
{
    size_t source_count, target_count, first = out->first - out->shift;
    size_t source = find_end(out->header, sources, &source_count);
    size_t target = find_end(out->header, targets, &target_count);
    if (source_count > 1 || target_count > 1)
        return gc_fail(out->sample->reading->why,
                       "line %zu: the header is ambiguous: several columns could be the %s; give "
                       "--columns SOURCE,TARGET,WEIGHT, or --format table for a matrix",
                       out->header->line, source_count > 1 ? "source" : "target");
    if (source == SIZE_MAX || target == SIZE_MAX) {
        bool reversed = source == first + 1 || target == first;
        source = first + reversed;
        target = first + !reversed;
    }
    out->source = source + out->shift;
    out->target = target + out->shift;
    return true;
}

/* Whether a cell is plain words, as "gap junction" is and "w1", "-" or "True" is not. */
static bool is_remark(struct gc_span cell)
{
    for (size_t k = 0; k < cell.length; k++) {
        if (gc_is_digit(cell.at[k]))
            return false;
    }
    return (isalpha((unsigned char)*cell.at) || *cell.at & 0x80) && !gc_cell_is_blank(cell) &&
           !gc_is_one_of(cell, "true false yes no missing unknown strong weak high low");
}

/* Every weight is 1 only if no column has a claim. Reading the best one shows what it lacks. */
enum claim { NO_CLAIM, UNREADABLE, OTHER_NUMBERS, NUMBERS, CALLED_WEIGHT };

static enum claim claim_to_be_weight(const struct gc_edge_layout *layout, size_t column)
{
    struct gc_span name = gc_column_name(layout, column);
    bool other = gc_has_word(name, not_weights), numbers = false, words = false, odd = false;
    if (gc_is_one_of(name, "weight weights"))
        return CALLED_WEIGHT;
    for (size_t k = layout->top; k < layout->sample->count; k++) {
        struct gc_span cell = gc_cell_at(&layout->sample->row[k], column);
        numbers |= attempts_number(&layout->sample->row[k], column);
        words |= cell.length > 0;
        odd |= cell.length > 0 && !is_remark(cell);
    }
    if (other)
        return numbers && !gc_is_one_of(name, "directed") ? OTHER_NUMBERS : NO_CLAIM;
    if (numbers || gc_has_word(name, weights))
        return NUMBERS;
    bool symbol = name.length > 0 && name.length < 4; /* such as J */
    return odd || symbol || (!words && name.length > 0) ? UNREADABLE : NO_CLAIM;
}

static bool find_weight(struct gc_edge_layout *out)
{
    enum claim best = NO_CLAIM;
    size_t equals = 0;
    for (size_t k = out->first; k < out->width; k++) {
        enum claim claim = k == out->source || k == out->target ? 0 : claim_to_be_weight(out, k);
        equals = claim > best ? 1 : equals + (claim == best);
        if (claim > best) {
            best = claim;
            out->weight = k;
        }
    }
    if (best == NO_CLAIM || (best > OTHER_NUMBERS && equals == 1))
        return true;
    return gc_fail(out->sample->reading->why,
                   "line %zu: the weight column is ambiguous: %s; give --columns "
                   "SOURCE,TARGET,WEIGHT by name or number, as in --columns %zu,%zu,%zu, or "
                   "--columns %zu,%zu for weights of 1",
                   out->sample->row[out->top].line,
                   best == UNREADABLE ? "a column may hold weights that are blank or unreadable"
                   : equals > 1       ? "several columns hold numbers"
                                      : "the name of the only column of numbers suggests no weight",
                   out->source + 1, out->target + 1, out->weight + 1, out->source + 1,
                   out->target + 1);
}

bool gc_find_edge_columns(struct gc_edge_layout *layout)
{
    const struct gc_sample *sample = layout->sample;
    if (layout->top == sample->count)
        return gc_fail(sample->reading->why, "the file is empty below its header");
    layout->width =
        layout->header ? layout->header->count + layout->shift : sample->row[layout->top].cells;
    if (sample->reading->options->columns)
        return take_given(layout, sample->reading);
    return find_ends(layout) && find_weight(layout);
}
