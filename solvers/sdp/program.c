#include "solvers/sdp/program.h"

#include <assert.h>
#include <cblas.h>
#include <math.h>
#include <string.h>

#define ENTRY_RANGE 1e200 /* CSDP can loop for ever on entries past this, or all below 1/this */

void gc_program_clear(struct gc_program *program)
{
    gc_pool_clear(&program->pool);
}

/* Numbers the variables of a new unknown Y, and returns the term Y itself. */
static struct gc_sdp_term add_unknown(struct gc_program *p, const struct gc_real_unknown *unknown)
{
    bool full = unknown->cone != GC_SDP_DIAGONAL;
    size_t n = unknown->order, count = 0;
    struct gc_sdp_entry *entry = gc_pool_array(&p->pool, full ? n * n : n, sizeof *entry);
    for (uint32_t j = 0; j < n; j++) {
        for (uint32_t i = 0; full && i < j; i++) {
            entry[count++] = (struct gc_sdp_entry){i, j, p->variable_count};
            entry[count++] = (struct gc_sdp_entry){j, i, p->variable_count++};
        }
        p->diagonal[p->diagonal_count++] = p->variable_count;
        entry[count++] = (struct gc_sdp_entry){j, j, p->variable_count++};
    }
    return (struct gc_sdp_term){1, entry, n, count, .sides = 1};
}

static double factor_size(const struct gc_sparse *F)
{
    return F->n ? gc_sparse_largest(F) : 1;
}

/* The size of F moves into the coefficient, so that products of factors cannot overflow. */
static struct gc_sdp_factor new_factor(struct gc_program *p, double *coefficient,
                                       const struct gc_sparse *F, size_t columns)
{
    if (F->n == 0)
        return (struct gc_sdp_factor){0};
    size_t count = F->n * columns;
    double *transpose = gc_pool_array(&p->pool, 3 * count, sizeof *transpose);
    double unit = exp2(logb(fmax(factor_size(F), 1 / ENTRY_RANGE)));
    for (size_t i = 0; i < F->n; i++) {
        for (size_t k = F->start[i]; k < F->start[i + 1]; k++)
            transpose[F->index[k] + i * columns] = F->value[k] / unit;
    }
    *coefficient *= unit;
    return (struct gc_sdp_factor){transpose, {transpose + count, transpose + 2 * count}};
}

static void add_term(struct gc_program *p, const struct gc_real_term *from, struct gc_sdp_term Y)
{
    struct gc_sdp_block *block = &p->block[from->inequality];
    const struct gc_sparse *L = from->R.n ? &from->L : &from->R;
    const struct gc_sparse *R = from->R.n ? &from->R : &from->L;
    assert(L->n ? L->n == Y.order && R->n == Y.order : block->order == Y.order);
    Y.coefficient = from->coefficient * p->scale;
    Y.factor[0] = new_factor(p, &Y.coefficient, L, block->order);
    Y.factor[1] = new_factor(p, &Y.coefficient, R, block->order);
    size_t bytes = L->n * block->order * sizeof(double);
    if (L->n != R->n || (L->n && memcmp(Y.factor[0].transpose, Y.factor[1].transpose, bytes) != 0))
        Y.sides = 2;
    block->term[block->term_count++] = Y;
}

/* The term -tI, as a diagonal unknown whose entries are all the last variable. */
static void add_margin(struct gc_program *p, struct gc_sdp_block *block)
{
    size_t n = block->order;
    struct gc_sdp_entry *entry = gc_pool_array(&p->pool, n, sizeof *entry);
    for (uint32_t i = 0; i < n; i++)
        entry[i] = (struct gc_sdp_entry){i, i, p->variable_count - 1};
    block->term[block->term_count++] = (struct gc_sdp_term){-1, entry, n, n, .sides = 1};
}

static double largest_entry(const struct gc_real_pencil *pencil)
{
    double largest = 0;
    for (const struct gc_real_term *t = pencil->term; t < pencil->term + pencil->term_count; t++)
        largest = fmax(largest, fabs(t->coefficient) * factor_size(&t->L) * factor_size(&t->R));
    for (size_t k = 0; k < pencil->inequality_count; k++) {
        if (pencil->inequality[k].F0.n)
            largest = fmax(largest, gc_sparse_largest(&pencil->inequality[k].F0));
    }
    return largest;
}

bool gc_program_init(struct gc_program *p, const struct gc_real_pencil *pencil)
{
    double largest = largest_entry(pencil);
    if (!(largest > 1 / ENTRY_RANGE && largest < ENTRY_RANGE))
        return false;
    *p = (struct gc_program){.scale = exp2(-logb(M_SQRT2 * largest))};
    size_t widest = 0;
    for (size_t k = 0; k < pencil->inequality_count; k++) {
        p->block[p->block_count++].order = pencil->inequality[k].order;
        widest = fmax(widest, pencil->inequality[k].order);
    }
    for (size_t u = 0; u < pencil->unknown_count; u++)
        widest = fmax(widest, pencil->unknown[u].order);
    p->diagonal = gc_pool_array(&p->pool, pencil->unknown_count * widest, sizeof *p->diagonal);
    for (size_t u = 0; u < pencil->unknown_count; u++) {
        p->first_variable[u] = p->variable_count;
        struct gc_sdp_term Y = add_unknown(p, &pencil->unknown[u]);
        for (size_t t = 0; t < pencil->term_count; t++) {
            if (pencil->term[t].unknown == u)
                add_term(p, &pencil->term[t], Y);
        }
        if (pencil->unknown[u].cone != GC_SDP_DIAGONAL)
            p->block[p->block_count++] = (struct gc_sdp_block){Y.order, 1, {Y}};
    }
    p->variable_count++;
    for (size_t k = 0; k < pencil->inequality_count; k++)
        add_margin(p, &p->block[k]);
    double *scratch = gc_pool_array(&p->pool, 2 * widest * widest, sizeof *scratch);
    for (size_t b = 0; b < p->block_count; b++) {
        p->block[b].scratch[0] = scratch;
        p->block[b].scratch[1] = scratch + widest * widest;
    }
    return true;
}

void gc_sdp_apply(double *F, const struct gc_sdp_block *block, const double *y)
{
    size_t n = block->order;
    for (const struct gc_sdp_term *t = block->term; t < block->term + block->term_count; t++) {
        const double *L = t->factor[0].transpose, *R = t->factor[1].transpose;
        double *RY = L ? memset(block->scratch[0], 0, n * t->order * sizeof *RY) : F; /* R'Y */
        for (const struct gc_sdp_entry *e = t->entry; e < t->entry + t->entry_count; e++) {
            double value = t->coefficient * y[e->variable];
            if (R)
                cblas_daxpy(n, value, R + e->row * n, 1, RY + e->column * n, 1);
            else
                RY[e->row + e->column * n] += value;
        }
        if (L)
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, n, n, t->order, 1, RY, n, L, n, 1,
                        F, n);
    }
}

void gc_sdp_adjoint(double *out, const struct gc_sdp_block *block, const double *X)
{
    size_t n = block->order;
    double *S = block->scratch[0]; /* sym(X) */
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i <= j; i++)
            S[i + j * n] = S[j + i * n] = (X[i + j * n] + X[j + i * n]) / 2;
    }
    for (const struct gc_sdp_term *t = block->term; t < block->term + block->term_count; t++) {
        const double *L = t->factor[0].transpose, *R = t->factor[1].transpose;
        double *SL = L ? block->scratch[1] : S; /* SL' */
        if (L)
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, t->order, n, 1, S, n, L, n, 0,
                        SL, n);
        for (const struct gc_sdp_entry *e = t->entry; e < t->entry + t->entry_count; e++) {
            const double *column = SL + e->column * n;
            out[e->variable] +=
                t->coefficient * (R ? cblas_ddot(n, R + e->row * n, 1, column, 1) : column[e->row]);
        }
    }
}
