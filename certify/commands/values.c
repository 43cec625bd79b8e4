/* The values of options that are counts, probabilities and files to write. */
#include "certify/commands/command.h"

#include <math.h>
#include <string.h>

/* GMP's conversion is the same on every platform, as seeded results need. */
static double real_of(const char *text)
{
    GC_SCOPED(gc_number) x = {0};
    if (gc_number_parse(&x, text, strlen(text)))
        return NAN;
    mpq_t q;
    mpq_init(q);
    gc_number_get_mpq(q, &x);
    double value = mpq_get_d(q);
    mpq_clear(q);
    return value;
}

bool gc_parse_whole(size_t *out, const char *option, const char *text, size_t least, size_t most,
                    struct gc_reason *why)
{
    if (!text)
        return true;
    double value = real_of(text);
    if (!(value >= least && value <= most && value == floor(value)))
        return gc_fail(why, "--%s needs a whole number from %zu to %zu, not '%s'", option, least,
                       most, text);
    *out = (size_t)value;
    return true;
}

bool gc_parse_seed(size_t *out, const char *text, struct gc_reason *why)
{
    *out = 1;
    return gc_parse_whole(out, "seed", text, 0, ((size_t)1 << 53) - 1, why);
}

bool gc_parse_probability(double *out, const char *option, const char *text, struct gc_reason *why)
{
    if (text)
        *out = real_of(text);
    return !text || (*out >= 0 && *out <= 1) ||
           gc_fail(why, "--%s needs a probability from 0 to 1, not '%s'", option, text);
}

bool gc_may_write_both(const struct gc_call *call, const char *csv, const char *plot,
                       struct gc_reason *why)
{
    if (csv && plot && strcmp(csv, plot) == 0)
        return gc_fail(why, "--csv and --plot name the same file");
    if (call->json && (gc_is_standard_output(csv) || gc_is_standard_output(plot)))
        return gc_fail(why, "--json needs standard output for itself");
    return (!csv || gc_may_write(call, csv, why)) && (!plot || gc_may_write(call, plot, why));
}
