#include "formats/write/certificate.h"

#include "formats/write/number.h"
#include "formats/write/output.h"

struct writer {
    struct gc_output out;
    FILE *file;
    bool fits; /* every number so far is within the limits of the reader */
    struct gc_number_text number;
};

static void put_number(struct writer *w, char before, const struct gc_number *x)
{
    size_t length = gc_number_format(&w->number, x);
    w->fits = w->fits && length > 0;
    putc_unlocked(before, w->file);
    fwrite_unlocked(w->number.text, 1, length, w->file);
}

static void put_index(struct writer *w, size_t index)
{
    struct gc_number count = gc_number_of(false, index + 1, 0, 0);
    put_number(w, ' ', &count);
}

/* Ends a line with the numbers. */
static void put_numbers(struct writer *w, const struct gc_vector *v)
{
    for (size_t i = 0; i < v->n; i++)
        put_number(w, ' ', &v->at[i]);
    putc_unlocked('\n', w->file);
}

static void put_list(struct writer *w, const char *keyword, const struct gc_vector *v)
{
    if (v->n > 0) {
        fputs_unlocked(keyword, w->file);
        put_numbers(w, v);
    }
}

static void put_indices(struct writer *w, const struct gc_indices *list)
{
    for (size_t p = 0; p < list->n; p++)
        put_index(w, list->at[p]);
    putc_unlocked('\n', w->file);
}

static void put_row(struct writer *w, const struct gc_matrix *A, size_t i, bool dense)
{
    size_t k = A->start[i], end = A->start[i + 1];
    for (size_t j = 0; dense && j < A->columns; j++)
        put_number(w, ' ', k < end && A->index[k] == j ? &A->value[k++] : &gc_zero);
    for (; k < end; k++) {
        put_index(w, A->index[k]);
        put_number(w, ':', &A->value[k]);
    }
    putc_unlocked('\n', w->file);
}

static void put_matrix(struct writer *w, const char *keyword, const struct gc_matrix *A)
{
    bool dense = A->columns <= 10 || A->nonzeros >= A->rows * A->columns / 2;
    fprintf(w->file, "%s %s\n", keyword, dense ? "dense" : "sparse");
    for (size_t i = 0; i < A->rows; i++) {
        fputs_unlocked("row", w->file);
        put_row(w, A, i, dense);
    }
}

static void put_part(struct writer *w, const struct gc_part *part, bool shaped)
{
    fprintf(w->file, "%s%s%s", part->keyword, *part->word ? " " : "", part->word);
    if (shaped)
        fprintf(w->file, " %zu %zu", part->matrix.rows, part->matrix.columns);
    if (part->matrix.rows)
        put_matrix(w, "", &part->matrix);
    else if (part->neurons.n)
        put_indices(w, &part->neurons);
    else
        put_numbers(w, &part->numbers);
}

static void put_parts(struct writer *w, const struct gc_parts *parts, enum gc_section section)
{
    for (int place = 0; place < GC_MAX_PARTS; place++) {
        GC_EACH_KIND (kind) {
            struct gc_syntax syntax = kind->syntax[section][place];
            if (syntax.keyword && gc_part(parts, syntax.keyword)->keyword)
                put_part(w, gc_part(parts, syntax.keyword), syntax.values & GC_SHAPED);
        }
    }
}

static void put_network(struct writer *w, const struct gc_network *network)
{
    fprintf(w->file, "neurons %zu\nmodel %s\nactivation %s", network->W.rows,
            gc_model_names[network->model], gc_activation_names[network->activation]);
    put_numbers(w, &network->shape);
    for (int p = 0; p < GC_PARAMETER_COUNT; p++) {
        struct gc_vector v = network->parameter[p]; /* borrowed */
        if (v.n > 0 && gc_vector_is_constant(&v))
            v.n = p < GC_ALPHA && gc_vector_is_ones(&v) ? 0 : 1;
        put_list(w, gc_parameter_names[p], &v);
    }
    for (size_t i = 0; i < network->label_count; i++)
        fprintf(w->file, "label %s\n", network->labels[i]);
    put_matrix(w, "weights", &network->W);
    put_parts(w, &network->parts, GC_OF_NETWORK);
}

static void put_claim(struct writer *w, const struct gc_claim *claim)
{
    fprintf(w->file, "claim %s %s\n", claim->condition->name, gc_outcome_names[claim->outcome]);
    put_parts(w, &claim->parts, GC_OF_CLAIM);
}

static void put_proof(struct writer *w, const struct gc_proof *proof)
{
    fputs("proof\n", w->file);
    put_parts(w, &proof->parts, GC_OF_PROOF);
    for (size_t b = 0; b < proof->block_count; b++) {
        fprintf(w->file, "block %s", gc_method_names[proof->blocks[b].method]);
        put_indices(w, &proof->blocks[b].members);
        put_list(w, "gamma", &proof->blocks[b].gamma);
        put_list(w, "u", &proof->blocks[b].weights);
    }
    if (proof->transposed)
        fputs("transposed\n", w->file);
    for (size_t c = 0; c < proof->d.n; c++) {
        fputs("vector", w->file);
        put_number(w, ' ', &proof->d.at[c]);
        put_row(w, &proof->V, c, false);
    }
}

static bool begin(struct writer *w, const struct gc_certificate *certificate, const char *path,
                  struct gc_reason *why)
{
    if (!gc_output_open(&w->out, path, why))
        return false;
    w->file = w->out.file;
    fprintf(w->file, "gammacert %s %d\n", certificate->claim.condition ? "certificate" : "network",
            gc_version_needed(certificate));
    put_network(w, &certificate->network);
    return true;
}

static bool end(struct writer *w, struct gc_reason *why)
{
    if (w->fits)
        fputs("end\n", w->file);
    else
        gc_fail(why,
                "cannot write %s: a number is past the format's limit of %d characters or 1e%d",
                w->out.path, GC_NUMBER_MAX_LENGTH, GC_NUMBER_MAX_EXPONENT);
    return gc_output_close(&w->out, w->fits, why);
}

bool gc_network_save(const struct gc_network *network, const char *path, struct gc_reason *why)
{
    struct writer w = {.fits = true};
    return begin(&w, &(struct gc_certificate){*network}, path, why) && end(&w, why);
}

bool gc_certificate_save(const struct gc_certificate *certificate, const char *path,
                         struct gc_reason *why)
{
    struct writer w = {.fits = true};
    if (!begin(&w, certificate, path, why))
        return false;
    put_claim(&w, &certificate->claim);
    put_proof(&w, &certificate->proof);
    return end(&w, why);
}
