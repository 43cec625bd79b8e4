/* Where the edges of a list begin, and which columns hold the source, the target and the weight. */
#include "formats/read/text/layout.h"

#include <ctype.h>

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
/* Columns that would change the weights beside them. */
static const char modifiers[] =
    "sign signs sgn polarity valence excitatory inhibitory ei scale "
    "factor multiplier undirected bidirectional reciprocal reverse back";
enum { MAX_COLUMNS = 100 }; /* a wider row is not searched for these words */

/* The first column of the highest rank, and how many have that rank. Rank 0 is no candidate. */
struct best {
    size_t column, count;
    int rank;
};

static void consider(struct best *best, size_t column, int rank)
{
    if (rank > best->rank)
        *best = (struct best){column, 0, rank};
    best->count += rank > 0 && rank == best->rank;
}

/* The column that names this end of an edge; of several, a bare word or an id is preferred. */
static struct best find_end(const struct gc_row *header, const char *end)
{
    struct best best = {SIZE_MAX};
    for (size_t k = 0; header && header->count < MAX_COLUMNS && k < header->count; k++) {
        struct gc_span cell = header->cell[k];
        bool bare = gc_is_one_of(cell, "source target from to pre post");
        if (gc_has_word(cell, end) && !gc_has_word(cell, end == sources ? targets : sources))
            consider(&best, k, bare ? 3 : gc_has_word(cell, "id") ? 2 : 1);
    }
    return best;
}

bool gc_tells_direction(const struct gc_row *header)
{
    return find_end(header, sources).count > 0 && find_end(header, targets).count > 0;
}

bool gc_names_weight(const struct gc_row *header)
{
    struct best best = {0};
    for (size_t k = 0; header && header->count < MAX_COLUMNS && k < header->count; k++)
        consider(&best, k, gc_has_word(header->cell[k], weights));
    return best.count == 1 && best.column > 1;
}

/* Whether the cell is a number, or a failed attempt at one such as 5% or tensor(5.). */
static bool attempts_number(const struct gc_row *row, size_t column)
{
    struct gc_span cell = gc_cell_at(row, column);
    bool digit = strcspn(cell.at, "0123456789\n") < cell.length;
    return gc_cell_is_numeric(cell) ||
           (digit && (!isalpha((unsigned char)*cell.at) || gc_contains(cell, '(')));
}

/* Whether the row names source and target, and is neither a sentence nor an edge: pre1,post1. */
static bool is_directed_header(const struct gc_sample *sample, const struct gc_row *row)
{
    struct gc_row start = {.count = 2, .cell = row->cell};
    return gc_tells_direction(row) && gc_numbers_in(row, 0) == 0 &&
           (row + 1 == sample->end || !gc_tells_direction(row + 1)) &&
           (row->count <= sample->typical->count || sample->separator != ' ' ||
            gc_tells_direction(&start));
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
    if (gc_row_counts(row, row->margin, row->count > 3))
        return row->margin > 0 || (gc_word_at(typical, 0) && gc_word_at(typical, 1));
    if (gc_is_one_of(gc_cell_at(row, 0), "level_0")) /* a stacked table */
        return true;
    bool indexed = /* from R */
        typical->unquoted && gc_column_counts(sample, row + 1, true) && !gc_zero_at(row + 1, 0);
    if (row->count < 2 || gc_count_cells(row, 0, attempts_number) > 0 ||
        row->count + indexed < typical->count || row->count > typical->cells)
        return false;
    return gc_numbers_in(typical, 0) > 0 || (names_neurons(row) && !names_neurons(row + 1));
}

static bool may_be_title(const struct gc_sample *sample, const struct gc_row *row)
{
    if (row->count == 1 || (row->count < sample->typical->count && gc_is_prose(row->text)))
        return !gc_numeric_at(row, 0);
    if (!gc_is_full(sample, row))
        return !gc_is_wordless(row->text) && !is_header(sample, row);
    bool apart =
        row[1].line > row->line + 1 || (sample->separator == ' ' && gc_numeric_at(row + 1, 0));
    return gc_is_prose(row->text) && !gc_names_weight(row) &&
           ((apart && gc_numbers_in(row, 0) < gc_numbers_in(row + 1, 0)) ||
            (row + 2 < sample->end && is_header(sample, row + 1)));
}

/* As in the row of units "-,-,nS" or "(id),(id),(mV)". */
static bool is_unnamed(const struct gc_row *row, size_t column)
{
    return gc_cell_is_blank(row->cell[column]) || strchr("([", *row->cell[column].at);
}

struct gc_edge_layout gc_find_edge_rows(const struct gc_sample *sample)
{
    const struct gc_row *row = sample->row, *last = sample->end - 1, *comment = &sample->comment;
    int choice = sample->reading->format.header;
    while (row < last && may_be_title(sample, row) &&
           (choice == GC_NO || !is_directed_header(sample, row)))
        row++;
    /* Titles can resemble edges, but a header that names the direction shows where they end. */
    const struct gc_row *next = row;
    while (next < last && next < row + 2 && gc_numbers_in(next, 0) < 2 && !gc_tells_direction(next))
        next++;
    if (choice != GC_NO && is_directed_header(sample, next)) {
        row = next;
        choice = GC_YES;
    }
    struct gc_edge_layout layout = {sample, sample->reading, .titles = (size_t)(row - sample->row)};
    if (choice == GC_YES || (!choice && row < last && is_header(sample, row)))
        layout.header = row++;
    else if (comment->count == sample->typical->count &&
             (gc_tells_direction(comment) ||
              gc_is_one_of(gc_cell_at(comment, 2), "weight w value")))
        layout.header = comment;
    const struct gc_row *header = layout.header;
    row += header && row < last && gc_count_cells(row, 0, is_unnamed) >= 2 &&
           gc_count_cells(row, 0, attempts_number) == 0;
    layout.top = row;
    /* Row numbers have an empty cell in the header from pandas, and none in that from R. */
    layout.shift = header && row <= last && row->count == header->count + 1 &&
                   (row->unquoted || gc_names_weight(header)) &&
                   gc_column_counts(sample, row, true);
    layout.first = layout.shift || (header && header->margin == 1);
    return layout;
}

struct gc_span gc_column_name(const struct gc_edge_layout *layout, size_t column)
{
    return layout->header ? gc_cell_at(layout->header, column - layout->shift) : gc_span_of("");
}

/* The columns that a name or number from --columns can mean. A number prevails. */
static struct best find_given(const struct gc_edge_layout *layout, struct gc_span given)
{
    struct best best = {SIZE_MAX};
    uint64_t number;
    for (size_t k = 0; k < layout->width; k++) {
        struct gc_span name = gc_column_name(layout, k);
        bool named = name.length == given.length && !strncasecmp(name.at, given.at, name.length);
        consider(&best, k, gc_cell_digits(&number, given) && number == k + 1 ? 2 : named);
    }
    return best;
}

static bool take_given(struct gc_edge_layout *layout)
{
    struct gc_reason *why = layout->reading->why;
    GC_SCOPED(gc_row) given = {0};
    size_t *place[] = {&layout->source, &layout->target, &layout->weight};
    gc_split(&given, gc_span_of(layout->reading->options->columns), ',');
    if (given.count != 2 && given.count != 3)
        return gc_fail(why, "--columns takes SOURCE,TARGET or SOURCE,TARGET,WEIGHT");
    for (size_t k = 0; k < given.count; k++) {
        struct best best = find_given(layout, given.cell[k]);
        if (best.count != 1)
            return gc_fail(why,
                           "--columns: %s column is called '%.*s'; give %sa number from 1 to %zu",
                           best.count ? "more than one" : "no", GC_SHOWN(given.cell[k]),
                           layout->header ? "a name from the header or " : "", layout->width);
        if (k > 0 && (best.column == layout->source || best.column == *place[k - 1]))
            return gc_fail(why, "--columns names a column twice");
        *place[k] = best.column;
    }
    return true;
}

static bool find_ends(struct gc_edge_layout *layout)
{
    struct best source = find_end(layout->header, sources),
                target = find_end(layout->header, targets);
    if (layout->header && (source.count > 1 || target.count > 1))
        return gc_ambiguous(layout->reading, layout->header->line,
                            "several columns could be the %s; give --columns SOURCE,TARGET,WEIGHT, "
                            "or --format table for a matrix",
                            source.count > 1 ? "source" : "target");
    size_t first = layout->first - layout->shift;
    bool both = source.count && target.count,
         reversed = source.column == first + 1 || target.column == first;
    layout->source = layout->shift + (both ? source.column : first + reversed);
    layout->target = layout->shift + (both ? target.column : first + !reversed);
    return true;
}

/* Whether a cell is plain words, as "gap junction" is and "w1", "-" or "True" is not. */
static bool is_remark(struct gc_span cell)
{
    return strcspn(cell.at, "0123456789\n") >= cell.length &&
           (isalpha((unsigned char)*cell.at) || *cell.at & 0x80) && !gc_cell_is_blank(cell) &&
           !gc_is_one_of(cell, "true false yes no missing unknown strong weak high low");
}

/* Every weight is 1 only if no column has a claim. Reading the best one shows what it lacks. */
enum claim { NO_CLAIM, UNREADABLE, OTHER_NUMBERS, NUMBERS, CALLED_WEIGHT };

static enum claim claim_to_be_weight(const struct gc_edge_layout *layout, size_t column)
{
    struct gc_span name = gc_column_name(layout, column);
    bool numbers = false, words = false, odd = false;
    if (gc_is_one_of(name, "weight weights"))
        return CALLED_WEIGHT;
    for (const struct gc_row *row = layout->top; row < layout->sample->end; row++) {
        struct gc_span cell = gc_cell_at(row, column);
        numbers |= attempts_number(row, column);
        words |= cell.length > 0;
        odd |= cell.length > 0 && !is_remark(cell);
    }
    if (gc_has_word(name, not_weights))
        return numbers ? OTHER_NUMBERS : NO_CLAIM;
    if (numbers || gc_has_word(name, weights))
        return NUMBERS;
    bool symbol = name.length > 0 && name.length < 4; /* such as J */
    return odd || symbol || (!words && name.length > 0) ? UNREADABLE : NO_CLAIM;
}

static bool find_weight(struct gc_edge_layout *layout)
{
    struct best best = {SIZE_MAX};
    for (size_t k = layout->first; k < layout->width; k++) {
        if (gc_is_spare(layout, k) && k != layout->directed)
            consider(&best, k, claim_to_be_weight(layout, k));
    }
    layout->weight = best.column;
    for (size_t k = layout->first; layout->header && k < layout->width; k++) {
        if (gc_is_spare(layout, k) && gc_has_word(gc_column_name(layout, k), modifiers))
            return gc_ambiguous(layout->reading, layout->header->line,
                                "the column '%.*s' may change the edges, but is not read; put "
                                "signed weights in one column, or give --columns to leave it out",
                                GC_SHOWN(gc_column_name(layout, k)));
    }
    if (best.rank == NO_CLAIM || (best.rank > OTHER_NUMBERS && best.count == 1))
        return true;
    const char *problem = best.rank == UNREADABLE
                              ? "a column may hold weights that are blank or unreadable"
                              : "no single column of numbers is named as the weight";
    return gc_ambiguous(layout->reading, layout->top->line,
                        "%s; give --columns SOURCE,TARGET,WEIGHT by name or number, as in "
                        "--columns %zu,%zu,%zu, or --columns %zu,%zu for weights of 1",
                        problem, layout->source + 1, layout->target + 1, layout->weight + 1,
                        layout->source + 1, layout->target + 1);
}

bool gc_find_edge_columns(struct gc_edge_layout *layout)
{
    if (layout->top == layout->sample->end)
        return gc_fail(layout->reading->why, "the file is empty below its header");
    layout->width = layout->header ? layout->header->count + layout->shift : layout->top->cells;
    layout->weight = SIZE_MAX;
    layout->directed = find_given(layout, gc_span_of("directed")).column;
    return layout->reading->options->columns ? take_given(layout)
                                             : find_ends(layout) && find_weight(layout);
}
