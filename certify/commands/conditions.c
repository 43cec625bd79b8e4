#include "certify/commands/command.h"

#include "certify/search/survey.h"
#include "formats/write/certificate.h"

#include <stdlib.h>
#include <string.h>

enum { FULL };

static const struct gc_option options[] = {
    [FULL] = {"full", NULL, "also try the tests with a full matrix, which may take much longer"},
    {NULL}};

static const char *const statuses[] = {[GC_PROVED] = "holds",
                                       [GC_REFUTED] = "fails",
                                       [GC_UNDECIDED] = "undecided",
                                       [GC_ERROR] = "does not apply"};
static const char nothing_proved[] =
    "no condition was shown to hold, which leaves the network's behaviour open";

static const char *name_of(const struct gc_finding *finding)
{
    return finding->certificate.claim.condition->name;
}

static bool prepare_folder(const struct gc_call *call, struct gc_reason *why)
{
    bool ok = gc_make_folder(call->out_dir, why);
    for (size_t k = 0; ok && gc_condition_at(k); k++) {
        GC_FREED char *path = gc_printed("%s/%s.cert", call->out_dir, gc_condition_at(k)->name);
        ok = gc_may_write(call, path, why);
    }
    return ok;
}

static bool save_all(const struct gc_survey *survey, const struct gc_call *call,
                     struct gc_reason *why)
{
    for (size_t k = 0; call->out_dir && k < survey->count; k++) {
        const struct gc_finding *finding = &survey->findings[k];
        GC_FREED char *path = gc_printed("%s/%s.cert", call->out_dir, name_of(finding));
        if (gc_is_settled(finding->verdict) &&
            !gc_certificate_save(&finding->certificate, path, why))
            return false;
    }
    return true;
}

static unsigned tags_of(const struct gc_finding *finding)
{
    return finding->verdict == GC_PROVED ? finding->certificate.claim.condition->tags : 0;
}

static struct gc_reason remark(const struct gc_finding *finding)
{
    struct gc_reason text = {""};
    const char *after = strstr(finding->why.text, "does not apply");
    if (!gc_is_settled(finding->verdict))
        return after ? gc_words("%s", after + strlen("does not apply ") + (after[14] == ':'))
                     : finding->why;
    /* A condition that is named after a property must not seem to deny it. */
    struct gc_reason claim = gc_claim_name(&finding->certificate.claim);
    if (finding->verdict == GC_REFUTED && strcmp(claim.text, name_of(finding)) != 0)
        gc_say(&text, "%s fails, which leaves %s itself open", claim.text, name_of(finding));
    for (int tag = 0; gc_tag_names[tag]; tag++) {
        if (tags_of(finding) & GC_BIT(tag))
            gc_join(&text, ", ", gc_tag_names[tag]);
    }
    if (finding->source)
        gc_append_item(&text, " ", "(as %s does)", name_of(finding->source));
    return text;
}

static void print_text(const struct gc_survey *survey, const struct gammacert *handle)
{
    const struct gc_finding *best = gc_survey_strongest(survey);
    printf("read: %s\nsufficient tests for %s:\n\n", handle->description,
           gc_network_phrase(&handle->certificate.network).text);
    for (size_t k = 0; k < survey->count; k++) {
        const struct gc_finding *finding = &survey->findings[k];
        struct gc_reason text = remark(finding);
        printf("%-19s%-*s%s\n", name_of(finding), text.text[0] ? 15 : 0, statuses[finding->verdict],
               text.text);
    }
    if (survey->left_out.text[0])
        printf("\n--full also tries these, with a full matrix: %s\n", survey->left_out.text);
    struct gc_theorem theorem = {0};
    if (best)
        gc_theorem_state(&theorem, &best->certificate);
    printf("\nstrongest: %s\n", best ? theorem.headline.text : nothing_proved);
    gc_theorem_print(stdout, &theorem);
}

static json_t *finding_json(const struct gc_finding *finding)
{
    return json_pack("{s:s, s:s, s:o, s:s*, s:s*}", "condition", name_of(finding), "status",
                     statuses[finding->verdict], "conclusions", gc_json_tags(tags_of(finding)),
                     "follows_from", finding->source ? name_of(finding->source) : NULL, "message",
                     gc_is_settled(finding->verdict) ? NULL : finding->why.text);
}

static void print_json(const struct gc_survey *survey, const struct gammacert *handle,
                       const char *input)
{
    const struct gc_finding *best = gc_survey_strongest(survey);
    json_t *rows = json_array();
    json_t *result = best ? gc_json_verdict(GC_PROVED, &best->certificate, NULL)
                          : gc_json_verdict(GC_UNDECIDED, &handle->certificate, nothing_proved);
    for (size_t k = 0; k < survey->count; k++)
        json_array_append_new(rows, finding_json(&survey->findings[k]));
    gc_json_set(result, "file", input);
    gc_json_set(result, "read", handle->description);
    json_object_set_new(result, "conditions", rows);
    gc_json_print(stdout, result);
}

static int run(struct gc_call *call)
{
    GC_SCOPED(gammacert) handle = {0};
    GC_SCOPED(gc_search) search = {0};
    GC_SCOPED(gc_survey) survey = {0};
    if (!gc_request_search(&search, &call->options, &handle.why) ||
        !gc_start_timer(call, 0.25, &handle.why) ||
        !gammacert_read_weights(&handle, call->file, &call->options) ||
        (call->out_dir && !prepare_folder(call, &handle.why)))
        return gc_report_error(call, handle.why.text);
    gc_survey_run(&search, &survey, &handle.certificate.network,
                  (call->out_dir ? GC_SURVEY_CERTIFICATES : 0) |
                      (call->own[FULL] ? GC_SURVEY_FULL : 0));
    gc_end_work();
    bool late = gc_effort_expired(&search.effort);
    if (!save_all(&survey, call, &handle.why))
        return gc_report_error(call, handle.why.text);
    if (call->json)
        print_json(&survey, &handle, call->file);
    else
        print_text(&survey, &handle);
    return late ? gc_verdict_exit_code(GC_UNDECIDED) : EXIT_SUCCESS;
}

const struct gc_command gc_conditions_command = {
    "conditions",
    "WEIGHTS",
    "tabulate every condition: holds, fails or does not apply",
    "Tries every condition, and states the strongest conclusion. Beside diagonal tests, those\n"
    "with a full matrix need --full. It is a survey, not a gate: it exits 0 whenever the table is\n"
    "complete.\n",
    "  gammacert conditions weights.csv --activation sat\n"
    "  gammacert conditions weights.csv --activation tanh --out-dir certificates --json\n",
    1,
    1,
    GC_NETWORK_OPTIONS | GC_SEARCH_OPTIONS | GC_LIMIT_OPTIONS | GC_OUT_DIR_OPTION | GC_JSON_OPTION,
    options,
    run,
};
