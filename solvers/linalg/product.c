#include "solvers/linalg/product.h"

#include <cblas.h>

#define ROW_COST 200   /* of an entry of the block, in a step of descent; */
#define ENTRY_COST 6.0 /* of its products with an entry of a sparse A; */
#define PASS_COST 8    /* and of reading A, in further columns */

enum { LANES = 8 /* entries of a row whose sums stay in registers */ };

struct gc_product gc_product_of(const struct gc_sparse *A, size_t width, bool rough)
{
    size_t n = A->n;
    struct gc_product p = {A, width};
    if (!gc_sparse_is_full(A)) {
        p.transpose = gc_sparse_transposed(A);
        return p;
    }
    if (rough) {
        p.single = gc_pool_array(&p.pool, n * (n + 2 * width), sizeof *p.single);
        p.in = p.single + n * n;
        p.out = p.in + n * width;
    } else {
        p.dense = gc_pool_reals(&p.pool, n * (n + width), 0);
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            if (rough)
                p.single[i * n + A->index[k]] = (float)A->value[k];
            else
                p.dense[i * n + A->index[k]] = A->value[k];
        }
    }
    return p;
}

double gc_product_step_cost(const struct gc_sparse *A, size_t width, bool rough)
{
    double n = (double)A->n, entries = (double)A->start[A->n];
    double matrix = gc_sparse_is_full(A) ? (rough ? 1 : 2) * n * n : ENTRY_COST * entries;
    return ((double)width + PASS_COST) * matrix + ROW_COST * n * (double)width;
}

void gc_product_clear(struct gc_product *product)
{
    gc_sparse_clear(&product->transpose);
    gc_pool_clear(&product->pool);
}

static double entry(const double *diagonal, size_t i)
{
    return diagonal ? diagonal[i] : 1;
}

/* So many entries of row i of A diag(right) V. Inlined, so that `lanes` is a constant. */
static inline __attribute__((always_inline)) void sum_lanes(double *out, double left,
                                                            const struct gc_sparse *A, size_t i,
                                                            const double *right, const double *V,
                                                            size_t width, size_t lanes)
{
    double sum[LANES] = {0};
    for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
        double a = A->value[k] * entry(right, A->index[k]);
        const double *row = V + A->index[k] * width;
        for (size_t c = 0; c < lanes; c++)
            sum[c] += a * row[c];
    }
    for (size_t c = 0; c < lanes; c++)
        out[c] = left * sum[c];
}

static void apply_sparse(const struct gc_sparse *A, size_t width, double *out, const double *left,
                         const double *right, const double *V)
{
    for (size_t i = 0; i < A->n; i++, out += width) {
        size_t c = 0;
        for (; c + LANES <= width; c += LANES)
            sum_lanes(out + c, entry(left, i), A, i, right, V + c, width, LANES);
        for (; c + 2 <= width; c += 2)
            sum_lanes(out + c, entry(left, i), A, i, right, V + c, width, 2);
        if (c < width)
            sum_lanes(out + c, entry(left, i), A, i, right, V + c, width, 1);
    }
}

void gc_sparse_multiply_rows(double *out, const struct gc_sparse *A, const double *V, size_t width)
{
    apply_sparse(A, width, out, NULL, NULL, V);
}

void gc_product_apply(const struct gc_product *product, double *out, const double *left,
                      bool transposed, const double *right, const double *V)
{
    size_t n = product->A->n, width = product->width;
    CBLAS_TRANSPOSE op = transposed ? CblasTrans : CblasNoTrans;
    if (product->single) {
        for (size_t i = 0; i < n; i++) {
            for (size_t k = i * width; k < (i + 1) * width; k++)
                product->in[k] = (float)(entry(right, i) * V[k]);
        }
        cblas_sgemm(CblasRowMajor, op, CblasNoTrans, (int)n, (int)width, (int)n, 1, product->single,
                    (int)n, product->in, (int)width, 0, product->out, (int)width);
        for (size_t i = 0; i < n; i++) {
            for (size_t k = i * width; k < (i + 1) * width; k++)
                out[k] = entry(left, i) * product->out[k];
        }
    } else if (product->dense) {
        double *in = product->dense + n * n;
        for (size_t i = 0; i < n; i++) {
            for (size_t k = i * width; k < (i + 1) * width; k++)
                in[k] = entry(right, i) * V[k];
        }
        if (width == 1)
            cblas_dgemv(CblasRowMajor, op, (int)n, (int)n, 1, product->dense, (int)n, in, 1, 0, out,
                        1);
        else
            cblas_dgemm(CblasRowMajor, op, CblasNoTrans, (int)n, (int)width, (int)n, 1,
                        product->dense, (int)n, in, (int)width, 0, out, (int)width);
        for (size_t i = 0; left && i < n; i++)
            cblas_dscal((int)width, left[i], out + i * width, 1);
    } else {
        apply_sparse(transposed ? &product->transpose : product->A, width, out, left, right, V);
    }
}

double gc_row_products(double *out, const double *U, const double *V, size_t n, size_t width)
{
    double total = 0;
    for (size_t i = 0; i < n; i++) {
        double sum = 0;
        for (size_t k = i * width; k < (i + 1) * width; k++)
            sum += U[k] * V[k];
        total += out[i] = sum;
    }
    return total;
}
