/* The order and the layout of a supernodal factor, which depend on the pattern alone. */
#include "solvers/linalg/supernodal_cholesky.h"

#include <math.h>
#include <string.h>
#include <suitesparse/cs.h>

#define SCATTER_COST 25 /* of updating one entry of a later supernode, in dense products */
#define CORE_STEP 0.8   /* between the least heights that are tried for the core */

/* The pattern of A + A', for CXSparse. */
static cs_dl *symmetric_pattern(const struct gc_sparse *A)
{
    cs_dl *half = cs_dl_spalloc((cs_long_t)A->n, (cs_long_t)A->n, (cs_long_t)A->start[A->n], 0, 0);
    for (size_t i = 0; half && i <= A->n; i++)
        half->p[i] = (cs_long_t)A->start[i];
    for (size_t k = 0; half && k < A->start[A->n]; k++)
        half->i[k] = A->index[k];
    cs_dl *mirror = cs_dl_transpose(half, 0), *sum = cs_dl_add(half, mirror, 1, 1);
    cs_dl_spfree(half);
    cs_dl_spfree(mirror);
    return sum;
}

static void order_by_minimum_degree(struct gc_supernodal *plan, const struct gc_sparse *A)
{
    cs_dl *pattern = symmetric_pattern(A);
    cs_dls *symbolic = cs_dl_schol(1, pattern);
    if (!symbolic)
        gc_out_of_memory();
    for (size_t j = 0; j < A->n; j++) {
        plan->place[j] = (uint32_t)symbolic->pinv[j];
        plan->parent[j] = (uint32_t)(symbolic->parent[j] < 0 ? A->n : (size_t)symbolic->parent[j]);
        plan->height[j] = (uint32_t)(symbolic->cp[j + 1] - symbolic->cp[j]);
    }
    cs_dl_sfree(symbolic);
    cs_dl_spfree(pattern);
}

/* Whether the next column is the parent of column j, and has the same rows. */
static bool joins_next(const struct gc_supernodal *plan, size_t j)
{
    return j + 1 < plan->n && plan->parent[j] == j + 1 &&
           plan->height[j + 1] + 1 == plan->height[j];
}

/* The cost if the core is the columns that have one of at least this height in their subtree. */
static double cost_with_core(const struct gc_supernodal *plan, const uint32_t *tallest,
                             double least)
{
    double cost = 0, core = 0;
    for (size_t j = 0; j < plan->n; j++) {
        double square = 0.5 * plan->height[j] * plan->height[j];
        if (tallest[j] >= least)
            core++;
        else
            cost += square * (joins_next(plan, j) ? 1 : 1 + SCATTER_COST);
    }
    return cost + core * core * core / 6;
}

/* Moves the cheapest such core to the end. It holds its columns' parents, so no fill changes. */
static void gather_core(struct gc_supernodal *plan)
{
    size_t n = plan->n;
    GC_FREED uint32_t *tallest = gc_workspace(4 * (n + 1), sizeof *tallest);
    uint32_t *moved = tallest + n + 1, *parent = moved + n + 1, *height = parent + n + 1;
    for (size_t j = 0; j < n; j++) { /* entry n is above all roots */
        tallest[j] = plan->height[j] > tallest[j] ? plan->height[j] : tallest[j];
        uint32_t *above = &tallest[plan->parent[j]];
        *above = tallest[j] > *above ? tallest[j] : *above;
    }
    uint32_t chosen = 0;
    plan->cost = INFINITY;
    for (uint32_t least = tallest[n] + 1; least > 0; least = (uint32_t)(CORE_STEP * least)) {
        double cost = cost_with_core(plan, tallest, least);
        chosen = cost < plan->cost ? least : chosen;
        plan->cost = fmin(plan->cost, cost);
    }
    for (size_t j = 0; j < n; j++)
        plan->core += tallest[j] >= chosen;
    for (size_t j = 0, outer = 0, inner = n - plan->core; j <= n; j++)
        moved[j] = (uint32_t)(tallest[j] >= chosen ? inner++ : outer++);
    for (size_t j = 0; j < n; j++) {
        plan->place[j] = moved[plan->place[j]];
        parent[moved[j]] = moved[plan->parent[j]];
        height[moved[j]] = plan->height[j];
    }
    memcpy(plan->parent, parent, n * sizeof *parent);
    memcpy(plan->height, height, n * sizeof *height);
}

void gc_supernodal_order(struct gc_supernodal *plan, const struct gc_sparse *A)
{
    size_t n = A->n;
    *plan = (struct gc_supernodal){n};
    plan->place = gc_pool_array(&plan->pool, n, sizeof *plan->place);
    plan->parent = gc_pool_array(&plan->pool, n, sizeof *plan->parent);
    plan->height = gc_pool_array(&plan->pool, n, sizeof *plan->height);
    for (uint32_t j = 0; j < n; j++) { /* as if A were dense */
        plan->place[j] = j;
        plan->parent[j] = j + 1;
        plan->height[j] = (uint32_t)n - j;
    }
    if (!gc_sparse_is_full(A))
        order_by_minimum_degree(plan, A);
    gather_core(plan);
    for (size_t j = 0; j < n; j++) {
        plan->entries += plan->height[j];
        plan->products += 0.5 * plan->height[j] * plan->height[j];
    }
}

static void group_columns(struct gc_supernodal *plan)
{
    size_t n = plan->n, outer = n - plan->core, f = 0, tallest = 0;
    plan->first = gc_pool_array(&plan->pool, n + 1, sizeof *plan->first);
    plan->row_start = gc_pool_array(&plan->pool, n + 1, sizeof *plan->row_start);
    plan->table_start = gc_pool_array(&plan->pool, n + 1, sizeof *plan->table_start);
    plan->supernode_of = gc_pool_array(&plan->pool, n, sizeof *plan->supernode_of);
    for (size_t j = 0; j < n; j++) {
        plan->supernode_of[j] = (uint32_t)f;
        if (j < outer ? j + 1 < outer && joins_next(plan, j) : j + 1 < n)
            continue;
        size_t first = plan->first[f], height = j < outer ? plan->height[first] : plan->core;
        tallest = j < outer && height > tallest ? height : tallest;
        plan->row_start[f + 1] = plan->row_start[f] + height;
        plan->table_start[f + 1] = plan->table_start[f] + height * (j + 1 - first);
        plan->first[++f] = j + 1;
    }
    plan->count = f;
    plan->table_size = plan->table_start[f];
    plan->relative = gc_pool_array(&plan->pool, tallest, sizeof *plan->relative);
    plan->scratch = gc_pool_reals(&plan->pool, tallest * tallest, 0);
}

/* Row p is in every supernode on the way up the elimination tree from one of its entries to p. */
static void list_rows(struct gc_supernodal *plan, const struct gc_sparse *A)
{
    bool several = plan->count > 1;
    GC_SCOPED(gc_sparse) transpose = several ? gc_sparse_transposed(A) : (struct gc_sparse){0};
    const struct gc_sparse *sides[] = {A, &transpose};
    GC_FREED uint32_t *original = gc_workspace(plan->n, sizeof *original);
    GC_FREED size_t *end = gc_workspace(plan->count, sizeof *end);
    plan->rows = gc_pool_array(&plan->pool, plan->row_start[plan->count], sizeof *plan->rows);
    memcpy(end, plan->row_start, plan->count * sizeof *end);
    for (size_t i = 0; i < plan->n; i++)
        original[plan->place[i]] = (uint32_t)i;
    for (uint32_t p = 0; p < plan->n; p++) {
        plan->rows[end[plan->supernode_of[p]]++] = p;
        for (int side = 0; side < 2 && several; side++) {
            const size_t *start = sides[side]->start + original[p];
            for (size_t k = start[0]; k < start[1]; k++) {
                for (size_t q = plan->place[sides[side]->index[k]]; q < p;) {
                    size_t f = plan->supernode_of[q];
                    if (plan->rows[end[f] - 1] == p)
                        break;
                    plan->rows[end[f]++] = p;
                    q = plan->parent[plan->first[f + 1] - 1];
                }
            }
        }
    }
}

static void find_slots(struct gc_supernodal *plan, const struct gc_sparse *A)
{
    const struct gc_sparse by_supernode = {plan->count, plan->row_start, plan->rows, NULL};
    plan->slot = gc_pool_array(&plan->pool, A->start[A->n], sizeof *plan->slot);
    for (size_t i = 0; i < A->n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            size_t p = plan->place[i], q = plan->place[A->index[k]];
            size_t column = p < q ? p : q, row = p + q - column, f = plan->supernode_of[column];
            row = row < plan->first[f + 1]
                      ? row - plan->first[f]
                      : gc_sparse_find(&by_supernode, f, row) - plan->row_start[f];
            size_t height = plan->row_start[f + 1] - plan->row_start[f];
            plan->slot[k] = plan->table_start[f] + (column - plan->first[f]) * height + row;
        }
    }
}

void gc_supernodal_lay_out(struct gc_supernodal *plan, const struct gc_sparse *A)
{
    if (plan->count > 0)
        return;
    group_columns(plan);
    list_rows(plan, A);
    find_slots(plan, A);
}

bool gc_supernodal_plan(struct gc_supernodal *plan, const struct gc_sparse *A, double max_entries,
                        double max_products)
{
    gc_supernodal_order(plan, A);
    bool fits = plan->entries < max_entries && plan->products < max_products;
    if (fits)
        gc_supernodal_lay_out(plan, A);
    else
        gc_supernodal_clear(plan);
    return fits;
}

void gc_supernodal_clear(struct gc_supernodal *plan)
{
    gc_pool_clear(&plan->pool);
}
