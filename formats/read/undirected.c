/* Networks that give each pair of neurons once, for both directions. */
#include "formats/read/reading.h"

/* How the entries off the diagonal compare with their mirror images. */
struct pairs {
    bool above, below, asymmetric;
    size_t i, j; /* a pair with two different weights, unless i = j */
};

/* Where a pair has a weight in each direction, `out` takes their sum, or each as it is. */
static struct pairs mirror(struct gc_matrix *out, const struct gc_matrix *A, bool sum)
{
    struct pairs pairs = {0};
    GC_SCOPED(gc_matrix) transpose;
    GC_SCOPED(gc_number) x = {0};
    gc_matrix_transpose(&transpose, A);
    gc_matrix_reserve(out, A->columns, 2 * A->nonzeros);
    for (size_t i = 0; i < A->rows; i++) {
        for (struct gc_row_pair at = gc_row_pair(A, &transpose, i); gc_row_pair_next(&at);) {
            bool given = gc_number_sign(at.a) != 0, equal = gc_number_compare(at.a, at.b) == 0;
            pairs.above |= given && at.j > i;
            pairs.below |= given && at.j < i;
            pairs.asymmetric |= !equal;
            if (given && !equal && gc_number_sign(at.b) != 0)
                pairs = (struct pairs){true, true, true, i, at.j};
            gc_number_copy(&x, at.a);
            if (at.j != i && (sum || !given))
                gc_number_add(&x, at.b);
            gc_matrix_append(out, at.j, &x);
        }
        gc_matrix_end_row(out);
    }
    return pairs;
}

bool gc_make_undirected(struct gc_reading *reading, struct gc_matrix *A, unsigned said)
{
    bool asked = reading->options->undirected;
    bool declared = said & GC_SAYS_UNDIRECTED && !reading->format.directed;
    if (!(asked || declared) || A->rows != A->columns)
        return true;
    GC_SCOPED(gc_matrix) both;
    struct pairs pairs = mirror(&both, A, !declared);
    bool full = pairs.above && pairs.below;
    if (pairs.asymmetric && (reading->edge_list || !full)) {
        gc_matrix_clear(A);
        *A = both;
        both = (struct gc_matrix){0};
        gc_note(reading, "undirected%s", asked ? "" : ", as the file says");
    }
    if (full && !reading->edge_list)
        return !asked ||
               gc_fail(reading->why,
                       "--undirected mirrors a triangular matrix, but this has "
                       "entries on both sides of its diagonal; leave it out%s",
                       reading->used_format ? ", or give --format edges for an edge list" : "");
    if (full && !declared && !pairs.asymmetric)
        return gc_fail(reading->why, "every pair is listed both ways already, and --undirected "
                                     "would double it; leave it out");
    if (!asked && pairs.asymmetric && said & GC_SAYS_DIRECTED)
        return gc_fail(reading->why, "a comment or title leaves it ambiguous whether the network "
                                     "is undirected; give --undirected or --format directed");
    if (declared && pairs.i != pairs.j)
        return gc_fail(reading->why,
                       "the file calls itself undirected, but '%.60s' and '%.60s' have one weight "
                       "in each direction; list the pair once, or give --format directed",
                       reading->labels[pairs.i], reading->labels[pairs.j]);
    return gc_check_entries(reading, A->nonzeros);
}
