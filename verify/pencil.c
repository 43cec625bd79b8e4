#include "pencil.h"

struct gc_pencil gc_diagonal_pencil(const struct gc_matrix *B)
{
    return (struct gc_pencil){.unknown_count = 1,
                              .inequality_count = 1,
                              .term_count = 1,
                              .unknown = {{GC_POSITIVE_DIAGONAL, B->rows}},
                              .inequality = {{B->rows}},
                              .term = {{.sign = 1, .R = *B}}};
}

struct gc_pencil gc_tolerance_pencil(const struct gc_matrix *B, const struct gc_matrix *E)
{
    enum { GAMMA, DELTA };
    return (struct gc_pencil){
        .unknown_count = 2,
        .inequality_count = 2,
        .term_count = 4,
        .unknown = {{GC_POSITIVE_DIAGONAL, B->rows}, {GC_POSITIVE_DIAGONAL, B->rows}},
        .inequality = {{B->rows}, {B->rows}},
        .term = {{0, GAMMA, 1, .R = *B}, {0, DELTA, -1}, {1, DELTA, 1}, {1, GAMMA, -1, .R = *E}}};
}
