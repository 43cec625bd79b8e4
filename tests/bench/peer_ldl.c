/*
 * The verifier's peers: is an integer matrix, on standard input as FLINT prints it, positive
 * definite? `peer_ldl` uses FLINT's fraction-free LU, and `peer_ldl BITS` uses Arb's ball LDL'.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <arb_mat.h>
#include <flint/fmpz_mat.h>

static bool by_balls(const fmpz_mat_t M, slong bits)
{
    arb_mat_t A;
    arb_mat_init(A, M->r, M->r);
    arb_mat_set_round_fmpz_mat(A, M, bits);
    bool definite = arb_mat_ldl(A, A, bits);
    arb_mat_clear(A);
    return definite;
}

/* Without row exchanges, the diagonal of the result holds the leading minors. */
static bool by_minors(fmpz_mat_t M)
{
    fmpz_t determinant;
    fmpz_init(determinant);
    bool definite = fmpz_mat_fflu(M, determinant, NULL, M, 1) == M->r;
    for (slong i = 0; definite && i < M->r; i++)
        definite = fmpz_sgn(fmpz_mat_entry(M, i, i)) > 0;
    fmpz_clear(determinant);
    return definite;
}

int main(int argc, char **argv)
{
    fmpz_mat_t M;
    fmpz_mat_init(M, 0, 0);
    if (fmpz_mat_fread(stdin, M) <= 0)
        return 2;
    bool definite = argc > 1 ? by_balls(M, strtol(argv[1], NULL, 10)) : by_minors(M);
    fmpz_mat_clear(M);
    return !definite;
}
