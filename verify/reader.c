/* Reads certificates and network files. Lines come in one fixed order, so none can repeat. */
#define _POSIX_C_SOURCE 200809L
#include "certificate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABEL_LENGTH = 1000 };

/* `word` is the next unread word of the line, and is empty at the end of the line. */
struct reader {
    FILE *file;
    struct gc_reason *why;
    size_t line, length;
    int ahead; /* the character after the word */
    struct gc_number number;
    char word[GC_NUMBER_MAX_LENGTH + 24];
};

static bool is_blank(int c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Moves to the next word. With `spaces`, that is the rest of the line, trimmed. */
static bool scan(struct reader *r, bool spaces)
{
    int c = r->ahead;
    size_t length = 0;
    while (is_blank(c))
        c = getc_unlocked(r->file);
    for (; (c > ' ' || (spaces && c == ' ')) && length < sizeof r->word - 1; length++) {
        r->word[length] = (char)c;
        c = getc_unlocked(r->file);
    }
    while (length > 0 && r->word[length - 1] == ' ')
        length--;
    r->word[r->length = length] = '\0';
    r->ahead = c;
    if (c == EOF)
        return gc_fail(r->why, "%s", ferror(r->file) ? strerror(errno) : "the file ends too soon");
    return c == '\n' || (is_blank(c) && length < sizeof r->word - 1) ||
           gc_fail(r->why, "found a control character, or a word that is too long");
}

static bool advance(struct reader *r)
{
    return scan(r, false);
}

static bool is(const struct reader *r, const char *keyword)
{
    return strcmp(r->word, keyword) == 0;
}

static bool unexpected(struct reader *r, const char *wanted)
{
    return gc_fail(r->why, "expected %s, found '%.40s'", wanted, r->word);
}

static bool expect(struct reader *r, const char *keyword)
{
    return (is(r, keyword) || unexpected(r, keyword)) && advance(r);
}

static bool end_line(struct reader *r)
{
    if (r->length > 0)
        return unexpected(r, "the end of the line");
    r->line++;
    r->ahead = ' ';
    return advance(r);
}

static bool read_name(struct reader *r, int *out, const char *const *names, const char *what)
{
    *out = gc_name_index(names, r->word);
    return (*out >= 0 || unexpected(r, what)) && advance(r);
}

/* Reads a count from 1 to `limit` at the start of the word, followed by `stop`. */
static bool parse_count(struct reader *r, size_t *out, size_t limit, char stop)
{
    const char *at = r->word;
    for (*out = 0; *at >= '0' && *at <= '9' && *out <= limit; at++)
        *out = *out * 10 + (size_t)(*at - '0');
    return (*out >= 1 && *out <= limit && *at == stop) ||
           gc_fail(r->why, "expected a whole number from 1 to %zu%s, found '%.40s'", limit,
                   stop ? " and a colon" : "", r->word);
}

/* Reads the word, from `text` on, into r->number. */
static bool read_number(struct reader *r, const char *text)
{
    const char *problem = gc_number_parse(&r->number, text, r->length - (size_t)(text - r->word));
    return (!problem || gc_fail(r->why, "'%.40s' %s", text, problem)) && advance(r);
}

static bool read_numbers(struct reader *r, struct gc_vector *out)
{
    while (r->length > 0) {
        if (!read_number(r, r->word))
            return false;
        gc_vector_push(out, &r->number);
    }
    return end_line(r);
}

/* An optional line of one number or more. */
static bool read_list(struct reader *r, const char *keyword, struct gc_vector *out)
{
    return !is(r, keyword) ||
           (advance(r) && (r->length > 0 || unexpected(r, "a number")) && read_numbers(r, out));
}

static bool read_flag(struct reader *r, const char *keyword, bool *out)
{
    *out = is(r, keyword);
    return !*out || (advance(r) && end_line(r));
}

static bool read_indices(struct reader *r, struct gc_indices *out, size_t limit)
{
    do {
        size_t index;
        if (!parse_count(r, &index, limit, '\0') || !advance(r))
            return false;
        gc_indices_push(out, index - 1);
    } while (r->length > 0);
    return end_line(r);
}

/* The rest of a line as the next row of A: every entry, or ascending pairs column:entry. */
static bool read_row(struct reader *r, struct gc_matrix *A, bool sparse)
{
    size_t column = 0, previous = 0;
    for (; r->length > 0; previous = column) {
        column++;
        if (sparse && !parse_count(r, &column, A->columns, ':'))
            return false;
        if (column <= previous)
            return gc_fail(r->why, "column %zu is repeated or out of order", column);
        if (column > A->columns)
            return gc_fail(r->why, "the row has more than %zu entries", A->columns);
        if (!read_number(r, sparse ? r->word + strcspn(r->word, ":") + 1 : r->word))
            return false;
        gc_matrix_push(A, column - 1, &r->number);
    }
    if (!sparse && column < A->columns)
        return gc_fail(r->why, "the row has %zu entries, not %zu", column, A->columns);
    gc_matrix_end_row(A);
    return end_line(r);
}

/* Every row has its line, so memory follows the length of the file, whatever n it declares. */
static bool read_matrix(struct reader *r, struct gc_matrix *A, size_t n)
{
    static const char *const layouts[] = {"dense", "sparse", NULL};
    int sparse;
    gc_matrix_init(A, n);
    bool ok = read_name(r, &sparse, layouts, "dense or sparse") && end_line(r);
    while (ok && A->rows < n)
        ok = expect(r, "row") && read_row(r, A, sparse);
    return ok;
}

static bool read_label(struct reader *r, struct gc_network *network)
{
    if (!scan(r, true))
        return false;
    size_t plain = 0;
    while (gc_plain_character(r->word + plain))
        plain += gc_plain_character(r->word + plain);
    if (plain == 0 || plain < r->length || plain > MAX_LABEL_LENGTH)
        return gc_fail(r->why, "a label is 1 to %d bytes of UTF-8 without control characters",
                       MAX_LABEL_LENGTH);
    network->labels = gc_grow(network->labels, network->label_count, sizeof *network->labels);
    network->labels[network->label_count++] = gc_copy_text(r->word);
    return advance(r) && end_line(r);
}

static bool read_network(struct reader *r, struct gc_network *network)
{
    size_t n = 0, first_line = r->line;
    int model = 0, activation = 0;
    bool ok = expect(r, "neurons") && parse_count(r, &n, GC_MAX_NEURONS, '\0') && advance(r) &&
              end_line(r) && expect(r, "model") &&
              read_name(r, &model, gc_model_names, "a model") && end_line(r) &&
              expect(r, "activation") &&
              read_name(r, &activation, gc_activation_names, "an activation") &&
              read_numbers(r, &network->shape);
    if (!ok)
        return false;
    network->model = model;
    network->activation = activation;
    for (int p = 0; ok && p < GC_PARAMETER_COUNT; p++)
        ok = read_list(r, gc_parameter_names[p], &network->parameter[p]);
    while (ok && is(r, "label"))
        ok = read_label(r, network);
    if (!ok || !expect(r, "weights") || !read_matrix(r, &network->W, n))
        return false;
    if (gc_network_validate(network, r->why))
        return true;
    r->line = first_line;
    return gc_fail(r->why, "in the network that starts here, %s", r->why->text);
}

static bool read_condition(struct reader *r, const struct gc_condition **out,
                           const struct gc_network *network)
{
    return (*out = gc_condition_find(r->word, network, r->why)) && advance(r);
}

static bool read_tolerance(struct reader *r, struct gc_tolerance *tolerance, size_t n)
{
    int kind;
    if (!advance(r) || !read_name(r, &kind, gc_tolerance_names + 1, "a kind of tolerance"))
        return false;
    tolerance->kind = kind + 1;
    if (tolerance->kind == GC_BOUNDS)
        return read_matrix(r, &tolerance->bounds, n);
    if (!read_number(r, r->word))
        return false;
    gc_number_copy(&tolerance->size, &r->number);
    return end_line(r);
}

static bool read_claim(struct reader *r, struct gc_claim *claim, const struct gc_network *network)
{
    int outcome;
    if (!expect(r, "claim") || !read_condition(r, &claim->condition, network) ||
        !read_name(r, &outcome, gc_outcome_names, "an outcome"))
        return false;
    claim->outcome = outcome;
    return end_line(r) && read_flag(r, "every-gain", &claim->every_gain) &&
           read_list(r, "rate", &claim->rate) && read_list(r, "constant", &claim->constant) &&
           (!is(r, "tolerance") || read_tolerance(r, &claim->tolerance, network->W.rows));
}

static bool read_block(struct reader *r, struct gc_block *block, size_t order)
{
    int method;
    if (!advance(r) || !read_name(r, &method, gc_method_names, "a method"))
        return false;
    block->method = method;
    return read_indices(r, &block->members, order) && read_list(r, "gamma", &block->gamma) &&
           read_list(r, "u", &block->weights);
}

static bool read_vector(struct reader *r, struct gc_proof *proof)
{
    if (!advance(r) || !read_number(r, r->word))
        return false;
    gc_vector_push(&proof->d, &r->number);
    return read_row(r, &proof->V, true);
}

static bool read_proof(struct reader *r, struct gc_certificate *certificate)
{
    struct gc_proof *proof = &certificate->proof;
    size_t n = certificate->network.W.rows;
    bool ok = expect(r, "proof") && end_line(r);
    if (ok && is(r, "via"))
        ok = advance(r) && read_condition(r, &proof->via, &certificate->network) && end_line(r);
    for (int k = 0; ok && k < GC_LIST_COUNT; k++)
        ok = read_list(r, gc_list_names[k], &proof->list[k]);
    if (ok && is(r, "cycle"))
        ok = advance(r) && read_indices(r, &proof->cycle, n);
    if (ok && is(r, "shift"))
        ok = advance(r) && read_matrix(r, &proof->shift, n);
    while (ok && is(r, "block"))
        ok = read_block(r, gc_proof_add_block(proof), gc_certificate_order(certificate));
    ok = ok && read_flag(r, "transposed", &proof->transposed);
    gc_matrix_init(&proof->V, gc_certificate_order(certificate));
    while (ok && is(r, "vector"))
        ok = read_vector(r, proof);
    return ok;
}

static bool read_whole(struct reader *r, struct gc_certificate *out, bool network_will_do)
{
    static const char *const kinds[] = {"network", "certificate", NULL};
    int with_proof = -1;
    if (!advance(r) || !expect(r, "gammacert") || !read_name(r, &with_proof, kinds, "a kind"))
        return gc_fail(r->why, "this is not a gammacert certificate or network file (%s)",
                       r->why->text);
    if (!with_proof && !network_will_do)
        return gc_fail(r->why, "this is a network file, with no proof");
    if (!is(r, "1"))
        return gc_fail(r->why, "format version '%.40s' is unknown to this release", r->word);
    if (!advance(r) || !end_line(r) || !read_network(r, &out->network) ||
        (with_proof && !(read_claim(r, &out->claim, &out->network) && read_proof(r, out))) ||
        !expect(r, "end"))
        return false;
    return (r->length == 0 && getc_unlocked(r->file) == EOF && !ferror(r->file)) ||
           gc_fail(r->why, "there is text after the end");
}

bool gc_certificate_read(struct gc_certificate *out, FILE *file, bool network_will_do,
                         struct gc_reason *why)
{
    struct reader r = {.file = file, .why = why, .line = 1, .ahead = ' '};
    bool ok =
        read_whole(&r, out, network_will_do) || gc_fail(why, "line %zu: %s", r.line, why->text);
    gc_number_clear(&r.number);
    return ok;
}

bool gc_certificate_load(struct gc_certificate *out, const char *path, bool network_will_do,
                         struct gc_reason *why)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return gc_fail(why, "%s: %s", path, strerror(errno));
    bool ok = gc_certificate_read(out, file, network_will_do, why) ||
              gc_fail(why, "%s, %s", path, why->text);
    if (file != stdin)
        fclose(file);
    return ok;
}
