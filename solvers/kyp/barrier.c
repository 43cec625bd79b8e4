/*
 * A barrier method. At each frequency let H = Herm(M (T - tI)), and let the diagonal D be linear in
 * y and about as large as H can be; for a real M it is M. Newton's method minimises
 *
 *     -weight t - sum of log det(D^-1 H) - sum of log(y_bi / sum over c of y_ci)
 *
 * for a growing weight. No term depends on the scale of y or of the neurons, so the entries of y
 * may come to differ by any factor. At a minimum, t is within about (the number of logarithms) /
 * weight of the best margin.
 */
#include "solvers/kyp/barrier.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

#define AMPLE_MARGIN 0.02 /* enough, for frequencies between the listed ones too */
#define AMPLE_SHARE 0.02  /* or this share of the gap, which overstates what can be gained */
#define LEAST_GAP 1e-10   /* doubles resolve no more */
#define GROWTH 2.5        /* of the weight */
#define CENTRED 0.1       /* the squared Newton decrement, for each neuron, at which it grows */
#define GAUGE 1           /* curvature against a scaling of all y, which changes nothing */
#define SAMPLE_FLOPS 24.0 /* of a step at one frequency, over n^3 */
#define ARMIJO 0.05
#define MOST_SHRINKING 0.9 /* one step takes at most this share off an entry of y */
/* The gap overstates most for many neurons. There t is taken to gain at most so many last rises. */
enum { LARGE_ORDER = 64, RISES = 5 };
enum { MAX_STEPS = 300, MAX_HALVINGS = 30, SHORT_STEP = 3 /* halvings */ };

/* Without the operator's care for infinities, which would take most of the time of a loop. */
static double complex times(double complex a, double complex b)
{
    return CMPLX(creal(a) * creal(b) - cimag(a) * cimag(b),
                 creal(a) * cimag(b) + cimag(a) * creal(b));
}

static double real_of_product(double complex a, double complex b)
{
    return creal(a) * creal(b) - cimag(a) * cimag(b);
}

/* The Cholesky factor of H in its lower triangle, and the diagonal of M. */
static bool factor(double complex *H, double complex *M, const struct gc_multiplier *m,
                   const struct gc_sample *sample, const double *y, double t)
{
    size_t n = m->plant->inputs;
    const double complex *T = sample->T;
    for (size_t i = 0; i < n; i++) {
        M[i] = 0;
        for (size_t b = 0; b < m->bases; b++)
            M[i] += y[b * n + i] * sample->phi[b];
    }
    for (size_t j = 0; j < n; j++) {
        for (size_t i = j; i < n; i++)
            H[i + j * n] = (times(M[i], T[i + j * n]) + conj(times(M[j], T[j + i * n]))) / 2;
        H[j * (n + 1)] = creal(H[j * (n + 1)]) - t * creal(M[j]);
    }
    return LAPACKE_zpotrf_work(LAPACK_COL_MAJOR, 'L', n, H, n) == 0;
}

bool gc_sample_attains(const struct gc_multiplier *m, const struct gc_sample *sample, double t)
{
    size_t n = m->plant->inputs;
    GC_FREED double complex *H = gc_workspace(n * n + n, sizeof *H);
    return factor(H, H + n * n, m, sample, m->y, t);
}

/* The variables are the relative changes of y, and last the change of t. */
struct newton {
    struct gc_multiplier *m;
    size_t count, n, size;             /* so many samples take part */
    double weight, barrier;            /* the value without the first term */
    double *gradient;                  /* of the barrier */
    double *convex, *concave, *system; /* the two parts of its Hessian, and room for their sum */
    double *step, *trial;
    double complex *M, *S, *U, *V;
    double complex *UU, *VS; /* one column of the products U_ij U_ji and V_ij S_ji */
    struct gc_pool pool;
};

static void newton_clear(struct newton *w)
{
    gc_pool_clear(&w->pool);
}

/* About the most that a unit of y_b can add to H, where T - I falls with the frequency. */
static double reach(double complex phi)
{
    return fmax(creal(phi), fmin(fabs(cimag(phi)), 1));
}

/* The sum of y_bi reach(phi_b), or without phi that of y_bi. */
static double total(const struct gc_multiplier *m, const double *y, size_t i,
                    const double complex *phi)
{
    double sum = 0;
    for (size_t b = 0; b < m->bases; b++)
        sum += y[b * m->plant->inputs + i] * (phi ? reach(phi[b]) : 1);
    return sum;
}

static double barrier_at(const struct newton *w, const double *y, double t)
{
    const struct gc_multiplier *m = w->m;
    double value = 0;
    for (size_t k = 0; k < w->count; k++) {
        if (!factor(w->S, w->M, m, &m->sample[k], y, t))
            return INFINITY;
        for (size_t i = 0; i < w->n; i++)
            value -= log(pow(creal(w->S[i * (w->n + 1)]), 2) / total(m, y, i, m->sample[k].phi));
    }
    for (size_t i = 0; i < w->n; i++) {
        double sum = total(m, y, i, NULL);
        for (size_t b = 0; b < m->bases; b++)
            value -= log(y[b * w->n + i] / sum);
    }
    return value;
}

/* S = H^-1, U = (T - tI) S and V = U (T - tI)*. Of S and V, only the lower triangles. */
static void invert(const struct newton *w, const struct gc_sample *sample)
{
    const double complex one = 1;
    size_t n = w->n;
    factor(w->S, w->M, w->m, sample, w->m->y, w->m->margin);
    LAPACKE_ztrtri_work(LAPACK_COL_MAJOR, 'L', 'N', n, w->S, n);
    memcpy(w->U, sample->T, n * n * sizeof *w->U);
    for (size_t i = 0; i < n; i++)
        w->U[i * (n + 1)] -= w->m->margin;
    cblas_ztrmm(CblasColMajor, CblasRight, CblasLower, CblasConjTrans, CblasNonUnit, n, n, &one,
                w->S, n, w->U, n);
    cblas_zherk(CblasColMajor, CblasLower, CblasNoTrans, n, n, 1, w->U, n, 0, w->V, n);
    cblas_ztrmm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, n, n, &one, w->S,
                n, w->U, n);
    LAPACKE_zlauum_work(LAPACK_COL_MAJOR, 'L', n, w->S, n);
}

static double complex hermitian(const double complex *A, size_t n, size_t i, size_t j)
{
    return i >= j ? A[i + j * n] : conj(A[j + i * n]);
}

/* Adds the derivatives of count log(sum of share_b y_bi), for neuron i. */
static void add_logarithm(const struct newton *w, size_t i, double count, const double complex *phi)
{
    const double *y = w->m->y;
    double sum = total(w->m, y, i, phi);
    for (size_t b = 0, p = i; b < w->m->bases; b++, p += w->n) {
        double share = y[p] * (phi ? reach(phi[b]) : 1) / sum;
        w->gradient[p] += count * share;
        for (size_t c = 0, q = i; c <= b; c++, q += w->n)
            w->concave[p + q * w->size] -= count * share * y[q] * (phi ? reach(phi[c]) : 1) / sum;
    }
}

/* The derivatives of -log det H by t, and by y_bi and t. */
static void add_margin_terms(const struct newton *w, const double complex *phi)
{
    size_t n = w->n, last = w->size - 1;
    for (size_t i = 0; i < n; i++) {
        double complex USD = 0;
        double own = creal(w->S[i * (n + 1)]), SDS = 0;
        for (size_t j = 0; j < n; j++) {
            double complex s = hermitian(w->S, n, j, i);
            USD += times(w->U[i + j * n], s) * creal(w->M[j]);
            SDS += real_of_product(s, conj(s)) * creal(w->M[j]);
        }
        w->gradient[last] += creal(w->M[i]) * own;
        w->convex[last + last * w->size] += creal(w->M[i]) * SDS;
        for (size_t b = 0, p = i; b < w->m->bases; b++, p += n) {
            w->convex[last + p * w->size] -= w->m->y[p] * creal(phi[b] * USD);
            w->concave[last + p * w->size] += w->m->y[p] * creal(phi[b]) * own;
        }
    }
}

/*
 * By y_bi and y_cj, the second derivative is Re(phi_b (phi_c U_ij U_ji + phi_c* V_ij S_ji))/2. That
 * is symmetric in i and j, with b and c exchanged, so i >= j gives all of it.
 */
static void add_pairs(const struct newton *w, const double complex *phi, size_t j)
{
    size_t n = w->n, bases = w->m->bases;
    for (size_t i = j; i < n; i++) {
        w->UU[i] = times(w->U[i + j * n], w->U[j + i * n]);
        w->VS[i] = times(w->V[i + j * n], conj(w->S[i + j * n]));
    }
    for (size_t c = 0; c < bases; c++) {
        for (size_t b = 0; b < bases; b++) {
            double complex of_UU = phi[b] * phi[c] / 2, of_VS = phi[b] * conj(phi[c]) / 2;
            double *column = w->convex + b * n + (c * n + j) * w->size;
            for (size_t i = j; i < n; i++)
                column[i] += real_of_product(of_UU, w->UU[i]) + real_of_product(of_VS, w->VS[i]);
        }
    }
}

/* Moves the sums of add_pairs into the lower triangle, and makes them relative to y. */
static void gather_pairs(const struct newton *w)
{
    const double *y = w->m->y;
    for (size_t q = 0; q + 1 < w->size; q++) {
        for (size_t p = q; p + 1 < w->size; p++) {
            size_t lower = p + q * w->size, upper = q + p * w->size;
            w->convex[lower] = y[p] * w->convex[p % w->n >= q % w->n ? lower : upper] * y[q];
        }
    }
}

static void add_sample(const struct newton *w, const struct gc_sample *sample)
{
    const double complex *phi = sample->phi;
    size_t n = w->n;
    invert(w, sample);
    add_margin_terms(w, phi);
    for (size_t j = 0; j < n; j++) {
        add_logarithm(w, j, 1, phi);
        add_pairs(w, phi, j);
        for (size_t c = 0, q = j; c < w->m->bases; c++, q += n)
            w->gradient[q] -= w->m->y[q] * creal(phi[c] * w->U[j * (n + 1)]);
    }
}

static void differentiate(const struct newton *w)
{
    memset(w->gradient, 0, w->size * sizeof *w->gradient);
    memset(w->convex, 0, w->size * w->size * sizeof *w->convex);
    memset(w->concave, 0, w->size * w->size * sizeof *w->concave);
    for (size_t k = 0; k < w->count; k++)
        add_sample(w, &w->m->sample[k]);
    gather_pairs(w);
    for (size_t i = 0; i < w->n; i++)
        add_logarithm(w, i, (double)w->m->bases, NULL);
    for (size_t p = 0; p + 1 < w->size; p++) {
        w->gradient[p] -= 1;
        w->convex[p * (w->size + 1)] += 1;
        for (size_t q = p; q + 1 < w->size; q++)
            w->convex[q + p * w->size] += GAUGE * (double)w->count / (double)w->n;
    }
}

/* Factors the Hessian, with as much of its concave part as leaves it positive definite. */
static bool factor_hessian(const struct newton *w)
{
    static const double shares[] = {0.99, 0.9, 0.5, 0};
    for (size_t s = 0; s < sizeof shares / sizeof *shares; s++) {
        for (size_t k = 0; k < w->size * w->size; k++)
            w->system[k] = w->convex[k] + shares[s] * w->concave[k];
        if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', w->size, w->system, w->size) == 0)
            return true;
    }
    return false;
}

/* Returns the squared Newton decrement. */
static double find_step(const struct newton *w)
{
    size_t last = w->size - 1;
    for (size_t p = 0; p < w->size; p++)
        w->step[p] = (p == last ? w->weight : 0) - w->gradient[p];
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', w->size, 1, w->system, w->size, w->step, w->size);
    return w->weight * w->step[last] - cblas_ddot(w->size, w->step, 1, w->gradient, 1);
}

/* The product of t and y curves the boundary, and steps that hug it stay short. So t backs off. */
static void retreat(struct newton *w)
{
    for (double fall = 1 / w->weight;; fall *= 2) {
        double barrier = barrier_at(w, w->m->y, w->m->margin - fall);
        if (!(barrier + w->weight * fall < w->barrier))
            return;
        w->m->margin -= fall;
        w->barrier = barrier;
    }
}

static bool take_step(struct newton *w, double decrement)
{
    struct gc_multiplier *m = w->m;
    size_t last = w->size - 1;
    double length = 1;
    for (size_t p = 0; p < last; p++)
        length = w->step[p] < 0 ? fmin(length, -MOST_SHRINKING / w->step[p]) : length;
    for (int halving = 0; halving < MAX_HALVINGS; halving++) {
        for (size_t p = 0; p < last; p++)
            w->trial[p] = m->y[p] * (1 + length * w->step[p]);
        double rise = length * w->step[last], barrier = barrier_at(w, w->trial, m->margin + rise);
        if (barrier - w->barrier - w->weight * rise <= -ARMIJO * length * decrement) {
            memcpy(m->y, w->trial, last * sizeof *m->y);
            m->margin += rise;
            w->barrier = barrier;
            if (halving >= SHORT_STEP)
                retreat(w);
            return true;
        }
        length /= 2;
    }
    return false;
}

/* The barrier holds t below what y attains, so y is often good enough before t shows it. */
static bool is_ample(const struct newton *w, double ample)
{
    struct gc_multiplier *m = w->m;
    double tried = fmin(ample, GC_LEAST_TRIED_MARGIN);
    for (size_t k = 0; k < w->count && m->margin < tried; k++) {
        if (!factor(w->S, w->M, m, &m->sample[k], m->y, tried))
            return false;
    }
    m->margin = fmax(m->margin, tried);
    return true;
}

static void allocate(struct newton *w)
{
    double **vectors[] = {&w->gradient, &w->step, &w->trial};
    double **squares[] = {&w->convex, &w->concave, &w->system};
    double complex **matrices[] = {&w->S, &w->U, &w->V}, **columns[] = {&w->M, &w->UU, &w->VS};
    for (size_t k = 0; k < 3; k++) {
        *vectors[k] = gc_pool_reals(&w->pool, w->size, 0);
        *squares[k] = gc_pool_reals(&w->pool, w->size * w->size, 0);
        *matrices[k] = gc_pool_array(&w->pool, w->n * w->n, sizeof(double complex));
        *columns[k] = gc_pool_array(&w->pool, w->n, sizeof(double complex));
    }
}

void gc_follow_barrier(struct gc_multiplier *m, size_t count, const struct gc_effort *effort)
{
    size_t n = m->plant->inputs;
    double logarithms = (double)(n * (count + m->bases - 1));
    GC_SCOPED(newton) w = {m, count, n, m->bases * n + 1};
    size_t centres = 0;
    double previous = 0; /* the margin at the last of them */
    allocate(&w);
    m->margin = 2 * m->margin - AMPLE_MARGIN; /* well inside */
    w.barrier = barrier_at(&w, m->y, m->margin);
    for (int step = 0; step < MAX_STEPS && m->flops >= 0 && !gc_effort_expired(effort); step++) {
        gc_effort_report(effort, "multipliers at %zu frequencies, step %d, margin %.2e", count,
                         step + 1, m->margin);
        m->flops -= SAMPLE_FLOPS * (double)count * pow((double)n, 3) + pow((double)w.size, 3) / 3;
        differentiate(&w);
        w.weight = step == 0 ? w.gradient[w.size - 1] : w.weight;
        if (!factor_hessian(&w))
            return;
        double decrement = find_step(&w), gap = logarithms / w.weight;
        if (decrement < CENTRED * (double)n) {
            double trend = n >= LARGE_ORDER ? RISES * fabs(m->margin - previous) : INFINITY;
            m->ceiling = m->margin + (centres++ >= 2 ? fmin(gap, trend) : gap);
            previous = m->margin;
            if (m->ceiling < 0 || gap < LEAST_GAP)
                return;
            w.weight *= GROWTH;
            decrement = find_step(&w);
        }
        if (!take_step(&w, decrement) || is_ample(&w, fmin(AMPLE_MARGIN, AMPLE_SHARE * gap)))
            return;
    }
}
