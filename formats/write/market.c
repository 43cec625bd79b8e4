#include "formats/write/market.h"

#include "formats/write/number.h"
#include "formats/write/output.h"

#include <string.h>

/* Other programs read no hexadecimals, so p / 2^k becomes p 5^k / 10^k. */
static void write_binary_fraction(FILE *file, const struct gc_number *x)
{
    mpq_t q;
    mpq_init(q);
    gc_number_get_mpq(q, x);
    size_t k = mpz_scan1(mpq_denref(q), 0);
    mpz_ui_pow_ui(mpq_denref(q), 5, k);
    mpz_mul(mpq_numref(q), mpq_numref(q), mpq_denref(q));
    gmp_fprintf(file, "%Zde-%zu", mpq_numref(q), k);
    mpq_clear(q);
}

bool gc_market_save(const struct gc_matrix *A, const char *comment, const char *path,
                    struct gc_reason *why)
{
    struct gc_output out;
    struct gc_number_text number;
    if (!gc_output_open(&out, path, why))
        return false;
    fprintf(out.file, "%%%%MatrixMarket matrix coordinate real general\n%% %s\n%zu %zu %zu\n",
            comment, A->rows, A->columns, A->nonzeros);
    bool ok = true;
    for (size_t i = 0; ok && i < A->rows && !ferror(out.file); i++) {
        for (size_t k = A->start[i]; ok && k < A->start[i + 1]; k++) {
            ok = gc_number_format(&number, &A->value[k]) ||
                 gc_fail(why, "a weight in row %zu is past the size limit of numbers", i + 1);
            bool binary = ok && strchr(number.text, 'x') && !strchr(number.text, '/');
            fprintf(out.file, "%zu %u %s", i + 1, A->index[k] + 1,
                    ok && !binary ? number.text : "");
            if (binary)
                write_binary_fraction(out.file, &A->value[k]);
            putc('\n', out.file);
        }
    }
    return gc_output_close(&out, ok, why);
}
