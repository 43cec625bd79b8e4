/*
 * A form as one semidefinite program. A cone that is given by linear inequalities becomes a
 * diagonal unknown, with an entry for each product of two signals and each sign that it may have.
 */
#include "certify/search/full/methods.h"

#include "formats/common.h"
#include "solvers/sdp/sdp.h"

#include <math.h>

#define SETTLED_SHARE 0.25 /* an iterate is rounded once its margin is this share of the bound */
#define LEAST_BOUND 1e-10  /* below this, no margin is left that doubles could find */
enum { ITERATIONS = 2 };   /* the flops of so many iterations count as the work of the program */

/* An entry (i, j) of the matrix, which is sign 2^power times the entry of the diagonal unknown. */
struct product {
    size_t i, j;
    int sign;
    long power;
};

struct program {
    struct gc_search *search;
    struct gc_proof *out;
    const struct gc_scaled_form *form;
    struct gc_real_pencil pencil;
    size_t product_count; /* of the sector's term, in the order of the matrix's rows */
    struct product *product;
    bool found;
};

static void program_clear(struct program *p)
{
    for (size_t t = 0; t < p->pencil.term_count; t++) {
        gc_sparse_clear(&p->pencil.term[t].L);
        gc_sparse_clear(&p->pencil.term[t].R);
    }
    free(p->product);
}

static bool is_dominant(enum gc_form_cone cone)
{
    return cone == GC_FORM_DOMINANT || cone == GC_FORM_SIGNED_DOMINANT;
}

static bool may_have(const struct gc_form *form, size_t i, size_t j, int sign)
{
    enum gc_form_cone cone = form->term[GC_SECTOR_TERM].cone;
    if (cone == GC_FORM_COMPLEMENTARY)
        return i < j && (sign > 0 || (i < form->neurons && j == i + form->neurons));
    return i == j ? sign > 0 : sign < 0 || cone == GC_FORM_SIGNED_DOMINANT;
}

/* An entry of a dominant matrix is at most the smaller of the two on the diagonal. */
static void list_products(struct program *p)
{
    const struct gc_scaled_term *term = &p->form->term[GC_SECTOR_TERM];
    bool dominant = is_dominant(p->form->exact->term[GC_SECTOR_TERM].cone);
    p->product = gc_workspace(2 * term->rows * term->rows, sizeof *p->product);
    for (size_t k = 0; k < 2 * term->rows * term->rows; k++) {
        size_t i = k / 2 / term->rows, j = k / 2 % term->rows;
        long a = term->power[i], b = term->power[j];
        int sign = k % 2 ? -1 : 1;
        if (may_have(p->form->exact, i, j, sign))
            p->product[p->product_count++] =
                (struct product){i, j, sign, a + b - (dominant ? labs(a - b) : 0)};
    }
}

/* The rows of a dense factor; or with products, for each of them the row of its side. */
static struct gc_sparse factor_of(const struct program *p, size_t t, bool left)
{
    const struct gc_scaled_term *term = &p->form->term[t];
    size_t rows = p->pencil.unknown[t].order, order = p->form->exact->order;
    struct gc_sparse out;
    gc_sparse_init(&out, rows, rows * order);
    for (size_t k = 0; k < rows; k++) {
        const struct product *e = t == GC_SECTOR_TERM && p->product ? &p->product[k] : NULL;
        size_t row = !e ? k : left ? e->i : e->j;
        double weight =
            e && left ? scalbln(e->sign, e->power - term->power[e->i] - term->power[e->j]) : 1;
        for (size_t j = 0; j < order; j++) {
            out.index[k * order + j] = (uint32_t)j;
            out.value[k * order + j] = weight * (left ? term->L : term->R)[row + j * term->rows];
        }
        out.start[k + 1] = (k + 1) * order;
    }
    return out;
}

/* A diagonal inequality, with the excess of each row, or of each column, of the matrix. */
static void add_dominance(struct program *p, bool rows)
{
    const struct gc_scaled_term *sector = &p->form->term[GC_SECTOR_TERM];
    struct gc_real_term *term = &p->pencil.term[p->pencil.term_count++];
    *term = (struct gc_real_term){p->pencil.inequality_count, GC_SECTOR_TERM, 1};
    p->pencil.inequality[p->pencil.inequality_count++].order = sector->rows;
    gc_sparse_init(&term->L, p->product_count, p->product_count);
    gc_sparse_init(&term->R, p->product_count, p->product_count);
    for (size_t k = 0; k < p->product_count; k++) {
        const struct product *e = &p->product[k];
        size_t line = rows ? e->i : e->j;
        term->L.start[k + 1] = term->R.start[k + 1] = k + 1;
        term->L.index[k] = term->R.index[k] = (uint32_t)line;
        term->L.value[k] = scalbln(e->i == e->j ? 1 : -1, e->power - 2 * sector->power[line]);
        term->R.value[k] = 1;
    }
}

/* The shapes alone, which are enough for the cost. */
static void lay_out(struct program *p)
{
    const struct gc_form *exact = p->form->exact;
    p->pencil = (struct gc_real_pencil){exact->term_count, 1, exact->term_count};
    p->pencil.inequality[0].order = exact->order;
    if (exact->term[GC_SECTOR_TERM].cone != GC_FORM_DIAGONAL)
        list_products(p);
    for (size_t t = 0; t < exact->term_count; t++) {
        enum gc_form_cone cone = exact->term[t].cone;
        size_t rows = t == GC_SECTOR_TERM && p->product ? p->product_count : p->form->term[t].rows;
        p->pencil.unknown[t].order = rows;
        p->pencil.unknown[t].cone = cone == GC_FORM_DEFINITE    ? GC_SDP_DEFINITE
                                    : cone == GC_FORM_SYMMETRIC ? GC_SDP_FREE
                                                                : GC_SDP_DIAGONAL;
        p->pencil.term[t] = (struct gc_real_term){0, t, 1, {rows}, {rows}};
    }
    if (is_dominant(exact->term[GC_SECTOR_TERM].cone)) {
        add_dominance(p, true);
        add_dominance(p, false);
    }
}

static void round_products(const struct program *p, const double *y, int digits)
{
    size_t n = p->form->term[GC_SECTOR_TERM].rows;
    struct gc_matrix *M = gc_part_matrix(&p->out->parts, "coupling");
    GC_SCOPED(gc_number) x = {0};
    gc_matrix_init(M, n);
    for (size_t i = 0, k = 0; i < n; i++) {
        for (double sum = 0; k < p->product_count && p->product[k].i == i; k++) {
            const struct product *e = &p->product[k];
            sum += e->sign * y[k];
            if (k + 1 < p->product_count && e[1].i == i && e[1].j == e->j)
                continue; /* the other sign follows */
            gc_short_decimal(&x, sum, e->power, digits);
            gc_matrix_push(M, e->j, &x);
            sum = 0;
        }
        gc_matrix_end_row(M);
    }
}

static void round_iterate(const struct program *p, const struct gc_iterate *iterate)
{
    const struct gc_scaled_form *form = p->form;
    size_t n = form->term[GC_STORAGE_TERM].rows;
    int digits = gc_digits_for(iterate->t / (double)form->exact->order);
    GC_FREED double *P = gc_reals(n * n, 0);
    GC_SCOPED(gc_number) x = {0};
    for (size_t j = 0, k = 0; j < n; j++) {
        for (size_t i = 0; i <= j; i++)
            P[i + j * n] = P[j + i * n] = iterate->Y[GC_STORAGE_TERM][k++];
    }
    gc_proof_clear(p->out);
    gc_round_storage(p->out, P, form, digits);
    if (p->product)
        round_products(p, iterate->Y[GC_SECTOR_TERM], digits);
    for (size_t t = GC_SECTOR_TERM + (p->product != NULL); t < form->exact->term_count; t++) {
        for (size_t i = 0; i < form->term[t].rows; i++) {
            gc_short_decimal(&x, iterate->Y[t][i], 2 * form->term[t].power[i], digits);
            gc_vector_push(gc_part_numbers(&p->out->parts, form->exact->term[t].keyword), &x);
        }
    }
}

static bool watch(void *data, const struct gc_iterate *iterate)
{
    struct program *p = data;
    if (iterate->t > 0 && iterate->t > SETTLED_SHARE * iterate->bound) {
        round_iterate(p, iterate);
        *p->form->exact->check = p->search->limits;
        p->found = gc_check_form(p->form->exact, p->out);
    }
    return p->found || iterate->bound < LEAST_BOUND;
}

enum gc_form_result gc_solve_whole(struct gc_search *search, struct gc_proof *out,
                                   const struct gc_scaled_form *form)
{
    GC_SCOPED(program) p = {search, out, form};
    struct gc_check check = search->limits;
    lay_out(&p);
    struct gc_sdp_cost cost = gc_sdp_cost(&p.pencil);
    if (cost.bytes > search->effort.bytes) {
        gc_fail(&search->why,
                "the semidefinite program would take %.0f MB; the limit is %.0f MB (--max-memory)",
                cost.bytes / 1e6, search->effort.bytes / 1e6);
        return GC_FORM_UNKNOWN;
    }
    if (!gc_afford(&check, ITERATIONS, (uint64_t)fmin(cost.flops, INT64_MAX))) {
        gc_fail(&search->why, "the semidefinite program is too large: %s", check.why.text);
        return GC_FORM_UNKNOWN;
    }
    for (size_t t = 0; t < form->exact->term_count; t++) {
        p.pencil.term[t].L = factor_of(&p, t, true);
        p.pencil.term[t].R = factor_of(&p, t, false);
    }
    gc_sdp_solve(&p.pencil, watch, &p, &search->effort);
    if (p.found)
        return GC_FORM_FOUND;
    gc_fail(&search->why, "the semidefinite program found no P and multipliers that pass");
    return GC_FORM_NONE;
}
