/* Reads certificates and network files. Lines come in one fixed order, so none can repeat. */
#define _POSIX_C_SOURCE 200809L
#include "claims.h"

#include <errno.h>
#include <setjmp.h>
#include <string.h>

enum { MAX_LABEL_LENGTH = 1000 };
const char *const gc_outcome_names[] = {"holds", "fails", "gamma-holds", "gamma-fails", NULL};
const char *const gc_method_names[] = {"exact", "rounded", "dominance", "minors", NULL};
static const char *const layouts[] = {"dense", "sparse", NULL};

/* `word` is the next unread word of the line, and is empty at the end of the line. */
struct reader {
    FILE *file;
    struct gc_reason *why;
    jmp_buf refused; /* the first fault ends the reading; the output owns all that was read */
    size_t line, length;
    int ahead; /* the character after the word */
    struct gc_number number;
    char word[GC_NUMBER_MAX_LENGTH + 24];
};

/* Ends the reading unless the condition holds. Its reason is already given, or follows it. */
#define ENSURE(r, condition) ((condition) ? (void)0 : longjmp((r)->refused, 1))
#define REQUIRE(r, condition, ...) ENSURE(r, (condition) || gc_fail((r)->why, __VA_ARGS__))

static bool is_blank(int c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Moves to the next word. With `spaces`, that is the rest of the line, trimmed. */
static void scan(struct reader *r, bool spaces)
{
    int c = r->ahead;
    size_t length = 0, most = sizeof r->word - 1;
    while (is_blank(c))
        c = getc_unlocked(r->file);
    for (; (c > ' ' || (spaces && c == ' ')) && length < most; c = getc_unlocked(r->file))
        r->word[length++] = (char)c;
    REQUIRE(r, c != EOF, "%s", ferror(r->file) ? strerror(errno) : "the file ends too soon");
    REQUIRE(r, c == '\n' || (is_blank(c) && length < most),
            "found a control character, or a word that is too long");
    while (length > 0 && r->word[length - 1] == ' ')
        length--;
    r->word[r->length = length] = '\0';
    r->ahead = c;
}

/* Moves on if the word is this keyword. */
static bool accept(struct reader *r, const char *keyword)
{
    bool found = strcmp(r->word, keyword) == 0;
    if (found)
        scan(r, false);
    return found;
}

static void expect(struct reader *r, const char *keyword)
{
    REQUIRE(r, accept(r, keyword), "expected %s, found '%.40s'", keyword, r->word);
}

static void end_line(struct reader *r)
{
    REQUIRE(r, r->length == 0, "expected the end of the line, found '%.40s'", r->word);
    r->line++;
    r->ahead = ' ';
    scan(r, false);
}

static int read_name(struct reader *r, const char *const *names, const char *what)
{
    int index = gc_name_index(names, r->word);
    REQUIRE(r, index >= 0, "expected %s, found '%.40s'", what, r->word);
    scan(r, false);
    return index;
}

/* The count from 1 to `limit` at the start of the word, which `stop` follows. */
static size_t parse_count(struct reader *r, size_t limit, char stop)
{
    const char *at = r->word;
    size_t count = 0;
    for (; *at >= '0' && *at <= '9' && count <= limit; at++)
        count = count * 10 + (size_t)(*at - '0');
    REQUIRE(r, count >= 1 && count <= limit && *at == stop,
            "expected a whole number from 1 to %zu%s, found '%.40s'", limit,
            stop ? " and a colon" : "", r->word);
    return count;
}

/* Reads the word, from `text` on. The result lasts until the next number. */
static const struct gc_number *read_number(struct reader *r, const char *text)
{
    const char *problem = gc_number_parse(&r->number, text, r->length - (size_t)(text - r->word));
    REQUIRE(r, !problem, "expected a number, but '%.40s' %s", text, problem);
    scan(r, false);
    return &r->number;
}

static size_t read_count(struct reader *r, size_t limit)
{
    size_t count = parse_count(r, limit, '\0');
    scan(r, false);
    return count;
}

/* These three read the rest of a line: at least `least` numbers; at least one index; a row of A. */
static void read_numbers(struct reader *r, struct gc_vector *out, size_t least)
{
    while (r->length > 0 || out->n < least)
        gc_vector_push(out, read_number(r, r->word));
    end_line(r);
}

static void read_indices(struct reader *r, struct gc_indices *out, size_t limit)
{
    while (r->length > 0 || out->n == 0)
        gc_indices_push(out, read_count(r, limit) - 1);
    end_line(r);
}

static void read_row(struct reader *r, struct gc_matrix *A, bool sparse)
{
    size_t column = 0;
    while (r->length > 0) {
        size_t previous = column;
        column = sparse ? parse_count(r, A->columns, ':') : column + 1;
        REQUIRE(r, column > previous, "column %zu is repeated or out of order", column);
        REQUIRE(r, column <= A->columns, "the row has more than %zu entries", A->columns);
        gc_matrix_push(A, column - 1, read_number(r, sparse ? strchr(r->word, ':') + 1 : r->word));
    }
    REQUIRE(r, sparse || column == A->columns, "the row has %zu entries, not %zu", column,
            A->columns);
    gc_matrix_end_row(A);
    end_line(r);
}

/* Every row has its line, so memory follows the length of the file, whatever it declares. */
static void read_matrix(struct reader *r, struct gc_matrix *A, size_t rows, size_t columns)
{
    bool sparse = read_name(r, layouts, "dense or sparse");
    end_line(r);
    for (gc_matrix_init(A, columns); A->rows < rows; read_row(r, A, sparse))
        expect(r, "row");
}

static void read_label(struct reader *r, struct gc_network *net)
{
    size_t plain = 0;
    scan(r, true);
    while (gc_plain_character(r->word + plain))
        plain += gc_plain_character(r->word + plain);
    REQUIRE(r, plain > 0 && plain == r->length && plain <= MAX_LABEL_LENGTH,
            "a label is 1 to %d bytes of UTF-8 without control characters", MAX_LABEL_LENGTH);
    net->labels = gc_grow(net->labels, net->label_count, sizeof *net->labels);
    net->labels[net->label_count++] = memcpy(gc_allocate(plain + 1, 1), r->word, plain);
    scan(r, false);
    end_line(r);
}

static void read_part(struct reader *r, struct gc_parts *parts, struct gc_syntax syntax, size_t n)
{
    parts->at = parts->at ? parts->at : gc_allocate(GC_MAX_PARTS, sizeof *parts->at);
    struct gc_part *part = &parts->at[parts->n++];
    part->keyword = syntax.keyword;
    if (syntax.values & GC_WORD) {
        snprintf(part->word, sizeof part->word, "%.31s", r->word);
        scan(r, false);
    }
    bool numbers = syntax.values & GC_NUMBERS;
    size_t rows = syntax.values & GC_SHAPED ? read_count(r, GC_MAX_NEURONS) : 0;
    if (rows > 0)
        read_matrix(r, &part->matrix, rows, read_count(r, GC_MAX_NEURONS));
    else if ((syntax.values & GC_MATRIX) && (!numbers || gc_name_index(layouts, r->word) >= 0))
        read_matrix(r, &part->matrix, n, n);
    else if (numbers)
        read_numbers(r, &part->numbers, 1);
    else if (syntax.values & GC_NEURONS)
        read_indices(r, &part->neurons, n);
    else
        end_line(r);
}

static void read_parts(struct reader *r, struct gc_parts *parts, enum gc_section section, size_t n)
{
    for (int place = 0; place < GC_MAX_PARTS; place++) {
        GC_EACH_KIND (kind) {
            struct gc_syntax syntax = kind->syntax[section][place];
            if (syntax.keyword && accept(r, syntax.keyword))
                read_part(r, parts, syntax, n);
        }
    }
}

static void read_network(struct reader *r, struct gc_network *net)
{
    expect(r, "neurons");
    size_t n = read_count(r, GC_MAX_NEURONS);
    end_line(r);
    expect(r, "model");
    net->model = read_name(r, gc_model_names, "a model");
    end_line(r);
    expect(r, "activation");
    net->activation = read_name(r, gc_activation_names, "an activation");
    read_numbers(r, &net->shape, 0);
    for (int p = 0; p < GC_PARAMETER_COUNT; p++) {
        if (accept(r, gc_parameter_names[p]))
            read_numbers(r, &net->parameter[p], 1);
    }
    while (strcmp(r->word, "label") == 0)
        read_label(r, net);
    expect(r, "weights");
    read_matrix(r, &net->W, n, n);
    read_parts(r, &net->parts, GC_OF_NETWORK, n);
    REQUIRE(r, gc_network_validate(net, r->why), "in the network above, %s", r->why->text);
}

static void read_claim_and_proof(struct reader *r, struct gc_certificate *out)
{
    struct gc_proof *proof = &out->proof;
    size_t n = out->network.W.rows;
    expect(r, "claim");
    ENSURE(r, out->claim.condition = gc_condition_find(r->word, &out->network, r->why));
    scan(r, false);
    out->claim.outcome = read_name(r, gc_outcome_names, "an outcome");
    end_line(r);
    read_parts(r, &out->claim.parts, GC_OF_CLAIM, n);
    expect(r, "proof");
    end_line(r);
    read_parts(r, &proof->parts, GC_OF_PROOF, n);
    REQUIRE(r, gc_claim_validate(out, r->why), "in the claim above, %s", r->why->text);
    size_t order = gc_goal_of(out).tested.doubled ? 2 * n : n;
    while (accept(r, "block")) {
        proof->blocks = gc_grow(proof->blocks, proof->block_count, sizeof *proof->blocks);
        struct gc_block *block = &proof->blocks[proof->block_count];
        *block = (struct gc_block){read_name(r, gc_method_names, "a method")};
        proof->block_count++;
        read_indices(r, &block->members, order);
        if (accept(r, "gamma"))
            read_numbers(r, &block->gamma, 1);
        if (accept(r, "u"))
            read_numbers(r, &block->weights, 1);
    }
    if ((proof->transposed = accept(r, "transposed")))
        end_line(r);
    for (gc_matrix_init(&proof->V, order); accept(r, "vector"); read_row(r, &proof->V, true))
        gc_vector_push(&proof->d, read_number(r, r->word));
}

static bool read_whole(struct reader *r, struct gc_certificate *out, bool network_will_do)
{
    static const char foreign[] = "this is not a gammacert certificate or network file: ";
    if (setjmp(r->refused))
        return gc_fail(r->why, "line %zu: %s%s", r->line, r->line > 1 ? "" : foreign, r->why->text);
    scan(r, false);
    expect(r, "gammacert");
    bool with_proof = read_name(r, (const char *[]){"network", "certificate", NULL}, "a kind");
    out->version = accept(r, "1") ? 1 : accept(r, "2") ? 2 : 0;
    REQUIRE(r, out->version > 0, "format version '%.40s' is unknown to this release", r->word);
    end_line(r);
    REQUIRE(r, with_proof || network_will_do, "this is a network file, with no proof");
    read_network(r, &out->network);
    if (with_proof)
        read_claim_and_proof(r, out);
    expect(r, "end");
    REQUIRE(r, r->length == 0 && getc_unlocked(r->file) == EOF && !ferror(r->file),
            "there is text after the end");
    return true;
}

bool gc_certificate_read(struct gc_certificate *out, FILE *file, bool network_will_do,
                         struct gc_reason *why)
{
    struct reader r = {.file = file, .why = why, .line = 1, .ahead = ' '};
    bool ok = read_whole(&r, out, network_will_do);
    gc_number_clear(&r.number);
    return ok;
}

bool gc_certificate_load(struct gc_certificate *out, const char *path, bool network_will_do,
                         struct gc_reason *why)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return gc_fail(why, "%s: %s", path, strerror(errno));
    bool ok = gc_certificate_read(out, file, network_will_do, why);
    if (file != stdin)
        fclose(file);
    return ok || gc_fail(why, "%s, %s", path, why->text);
}
