/* The options that state a claim, a question or the effort to spend. */
#include "certify/handle.h"

#include "formats/real.h"
#include "verify/claim_delay.h"

#include <math.h>
#include <string.h>

bool gc_parse_positive(double *out, const char *option, const char *text, struct gc_reason *why)
{
    GC_SCOPED(gc_number) x = {0};
    if (!text)
        return true;
    *out = gc_number_parse(&x, text, strlen(text)) ? 0 : gc_number_to_double(&x, 0);
    return (*out > 0 && isfinite(*out)) ||
           gc_fail(why, "--%s needs a positive number, not '%s'", option, text);
}

bool gc_parse_duration(double *seconds, const char *text, struct gc_reason *why)
{
    GC_FREED char *copy = gc_copy_text(text);
    char *unit = copy + strcspn(copy, "smh");
    double factor = *unit == 'h' ? 3600 : *unit == 'm' ? 60 : 1;
    if (strlen(unit) == 1)
        *unit = '\0';
    if (!gc_parse_positive(seconds, "time-limit", copy, why))
        return gc_fail(why, "--time-limit needs a positive time, such as 30, 5m or 2h, not '%s'",
                       text);
    *seconds *= factor;
    return true;
}

bool gc_request_limits(struct gc_check *out, const struct gammacert_options *options,
                       struct gc_reason *why)
{
    out->exact = options->exact;
    return (!options->max_work || gc_parse_limit(&out->max_work, options->max_work, why)) &&
           (!options->max_memory || gc_parse_limit(&out->max_megabytes, options->max_memory, why));
}

bool gc_request_search(struct gc_search *out, const struct gammacert_options *options,
                       struct gc_reason *why)
{
    static const char *const solvers[] = {"auto", "csdp", NULL};
    int solver = gc_choose(solvers, options->solver, "solver", why);
    double seconds = 0;
    if (solver < 0 || !gc_request_limits(&out->limits, options, why) ||
        (options->time_limit && !gc_parse_duration(&seconds, options->time_limit, why)))
        return false;
    /* The network, B and their copies need room beside the largest table. */
    double megabytes =
        out->limits.max_megabytes ? out->limits.max_megabytes : GC_DEFAULT_MAX_MEGABYTES;
    megabytes = fmax(fmin(megabytes, 0.6 * gc_memory_available() / (1 << 20)), 1);
    out->limits.max_megabytes = (uint64_t)megabytes;
    out->only_sdp = solver == 1;
    out->effort = (struct gc_effort){seconds > 0 ? gc_clock() + seconds : 0, megabytes * (1 << 20),
                                     options->progress, options->progress_data};
    return true;
}

/* The name of --condition as the table spells it; NULL if that option is not given. */
static bool choose_condition(const char **name, const char *text, struct gc_reason *why)
{
    const char *names[GC_MAX_CONDITIONS + 1];
    gc_condition_names(names);
    int chosen = gc_choose(names, text, "condition", why);
    *name = text && chosen >= 0 ? names[chosen] : NULL;
    return chosen >= 0;
}

static bool request_quantities(struct gc_parts *parts, const struct gc_network *network,
                               const struct gammacert_options *options, struct gc_reason *why)
{
    if (options->tolerance && !gc_parse_tolerance(parts, options->tolerance, options->keep_zeros) &&
        !gc_read_companion(&gc_tolerance_add(parts, GC_BOUNDS)->matrix, "tolerance",
                           options->tolerance, network, options, why))
        return false;
    if (options->keep_zeros && gc_tolerance(parts) != GC_NONZERO)
        return gc_fail(why, "--keep-zeros needs an absolute --tolerance");
    if ((options->delays || options->delay_slope) && network->model != GC_DELAYED_FIELD)
        return gc_fail(why, "--delays and --delay-slope need delayed weights, from --delayed");
    int delays = gc_choose(gc_delay_names, options->delays, "class of delays", why);
    return delays >= 0 && gc_tolerance_validate(parts, network->W.rows, why) &&
           (!options->rate || gc_parse_rate(parts, options->rate, why)) &&
           (!(options->delays || options->delay_slope) ||
            gc_parse_delays(parts, gc_delay_names[delays], options->delay_slope, why));
}

bool gc_request_parts(struct gc_parts *parts, const struct gc_network *network,
                      const struct gammacert_options *options, struct gc_reason *why)
{
    return request_quantities(parts, network, options, why) &&
           (network->model != GC_DELAYED_FIELD || gc_part(parts, "delays")->keyword ||
            gc_parse_delays(parts, NULL, NULL, why));
}

static bool request_claim(struct gc_certificate *certificate,
                          const struct gammacert_options *options, struct gc_reason *why)
{
    struct gc_claim *claim = &certificate->claim;
    const struct gc_network *network = &certificate->network;
    const char *name = NULL;
    gc_claim_clear(claim);
    return choose_condition(&name, options->condition, why) &&
           gc_request_parts(&claim->parts, network, options, why) &&
           (claim->condition =
                gc_condition_find(name ? name : gc_default_condition(&claim->parts), network, why));
}

bool gc_request_claim(struct gammacert *handle, const struct gammacert_options *options,
                      struct gc_reason *why)
{
    struct gc_certificate *certificate = &handle->certificate;
    if (!request_claim(certificate, options, why) ||
        !gc_request_input(&certificate->claim.parts, handle, options, why))
        return false;
    /* C5 at one input becomes a claim only with the slopes that the search finds. */
    return (options->input && GC_IS_ONE_OF(certificate->claim.condition, "C5")) ||
           gc_claim_validate(&(struct gc_certificate){certificate->network, certificate->claim},
                             why);
}

bool gc_request_tags(unsigned *tags, const char *list, struct gc_reason *why)
{
    GC_FREED char *copy = list ? gc_copy_text(list) : NULL;
    for (char *rest = copy; rest;) {
        int tag = gc_choose(gc_tag_names, strsep(&rest, ","), "conclusion", why);
        if (tag < 0)
            return false;
        *tags |= GC_BIT(tag);
    }
    return true;
}

bool gc_request_question(struct gc_question *out, const struct gc_network *network,
                         const struct gammacert_options *options, struct gc_reason *why)
{
    return choose_condition(&out->condition, options->condition, why) &&
           gc_request_tags(&out->tags, options->require, why) &&
           request_quantities(&out->parts, network, options, why);
}
