/* Exact vectors and sparse matrices. Clearing a zeroed one is safe. */
#ifndef GC_MATRIX_H
#define GC_MATRIX_H

#include "number.h"

/* As a parameter or a diagonal, one entry stands for all neurons, and none for all ones. */
struct gc_vector {
    size_t n;
    struct gc_number *at;
};
extern const struct gc_vector gc_ones;

void gc_vector_push(struct gc_vector *v, const struct gc_number *x); /* appends a copy */
void gc_vector_clear(struct gc_vector *v);
const struct gc_number *gc_vector_entry(const struct gc_vector *v, size_t i);
/* The first least (sign -1) or greatest (sign 1) entry. */
const struct gc_number *gc_vector_extreme(const struct gc_vector *v, int sign);
/* out_i = operation(a_i, b_i); `out` may be either of them. */
void gc_vector_combine(struct gc_vector *out, const struct gc_vector *a, gc_operation *operation,
                       const struct gc_vector *b);
/* The most words that an entry takes, beyond the one that any number does. */
uint64_t gc_vector_extra_words(const struct gc_vector *v);
/* v has exactly n entries, all positive. */
bool gc_vector_positive(const struct gc_vector *v, size_t n, const char *name,
                        struct gc_reason *why);

struct gc_indices {
    size_t n;
    uint32_t *at;
};
void gc_indices_push(struct gc_indices *list, size_t index);
void gc_indices_clear(struct gc_indices *list);

/*
 * Compressed rows: row i has value[k] in column index[k], for start[i] <= k < start[i + 1].
 * Columns ascend within a row, and no stored value is 0.
 */
struct gc_matrix {
    size_t rows, columns, nonzeros;
    size_t *start;
    uint32_t *index;
    struct gc_number *value;
};

/* A matrix is built row by row: init, then for each row push its entries and end it. */
void gc_matrix_init(struct gc_matrix *A, size_t columns);
void gc_matrix_push(struct gc_matrix *A, size_t column, const struct gc_number *x); /* a copy */
void gc_matrix_end_row(struct gc_matrix *A);
void gc_matrix_clear(struct gc_matrix *A);
const struct gc_number *gc_matrix_entry(const struct gc_matrix *A, size_t i, size_t j);
/* Whether two matrices of one shape differ, and if so, the first place. */
bool gc_matrix_differ(size_t *i, size_t *j, const struct gc_matrix *A, const struct gc_matrix *B);
/* Accounts for sums with the entries of A and `more` others, each lengthened by `shared` words. */
bool gc_afford_entries(struct gc_check *check, const struct gc_matrix *A, uint64_t more,
                       uint64_t shared);

/* These initialise `out`; the result of a transposition cannot be pushed to. */
void gc_matrix_transpose(struct gc_matrix *out, const struct gc_matrix *A);
/* out = diag(d) + sign diag(s) A, for a square A and sign 1 or -1. */
void gc_matrix_affine(struct gc_matrix *out, const struct gc_vector *d, int sign,
                      const struct gc_vector *s, const struct gc_matrix *A);
void gc_matrix_diagonal(struct gc_matrix *out, size_t n, const struct gc_vector *d);

#endif
