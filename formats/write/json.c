#include "formats/write/json.h"

#include "verify/theorem.h"

#include <stdlib.h>
#include <string.h>

json_t *gc_json_text(const char *text)
{
    json_t *string = json_string(text);
    struct gc_reason plain;
    gc_say(&plain, "%s", text);
    return string ? string : json_string(plain.text);
}

json_t *gc_json_number(const struct gc_number *x)
{
    struct gc_number_text short_form;
    if (gc_number_format(&short_form, x) && !strchr(short_form.text, 'x') &&
        !strchr(short_form.text, '/'))
        return json_string(short_form.text);
    mpq_t q;
    mpq_init(q);
    gc_number_get_mpq(q, x);
    char *fraction = mpq_get_str(NULL, 10, q);
    json_t *string = json_string(fraction);
    free(fraction);
    mpq_clear(q);
    return string;
}

static void add_theorem(json_t *result, const struct gc_certificate *certificate)
{
    struct gc_theorem theorem;
    json_t *statements = json_array();
    gc_theorem_state(&theorem, certificate);
    for (size_t k = 0; k < theorem.count; k++) {
        json_t *list = theorem.line[k].heading <= GC_ASSUMPTION
                           ? json_object_get(result, "assumptions")
                           : statements;
        json_array_append_new(list, json_string(theorem.line[k].words.text));
    }
    for (int tag = 0; gc_tag_names[tag]; tag++) {
        if (theorem.tags & GC_BIT(tag))
            json_array_append_new(json_object_get(result, "conclusions"),
                                  json_string(gc_tag_names[tag]));
    }
    json_object_set_new(result, "theorem", statements);
    if (gc_theorem_transfer(certificate))
        json_object_set_new(result, "also_holds_for",
                            json_string(gc_theorem_transfer(certificate)));

    const struct gc_claim *claim = &certificate->claim;
    if (claim->rate.n > 0)
        json_object_set_new(result, "rate", gc_json_number(claim->rate.at));
    if (claim->constant.n > 0)
        json_object_set_new(result, "constant", gc_json_number(claim->constant.at));
    if (claim->tolerance.kind != GC_RIGID)
        json_object_set_new(result, "tolerance_kind",
                            json_string(gc_tolerance_names[claim->tolerance.kind]));
    if (claim->tolerance.kind != GC_RIGID && claim->tolerance.kind != GC_BOUNDS)
        json_object_set_new(result, "tolerance", gc_json_number(&claim->tolerance.size));
}

json_t *gc_json_verdict(enum gc_verdict verdict, const struct gc_certificate *certificate,
                        const char *message)
{
    const struct gc_network *network = &certificate->network;
    const struct gc_condition *condition = certificate->claim.condition;
    json_t *result =
        json_pack("{s:s, s:s?, s:s?, s:s?, s:o, s:[], s:[]}", "verdict", gc_verdict_name(verdict),
                  "condition", condition ? condition->name : NULL, "model",
                  network->W.rows ? gc_model_names[network->model] : NULL, "time",
                  network->W.rows ? gc_model_time(network->model) : NULL, "neurons",
                  network->W.rows ? json_integer((json_int_t)network->W.rows) : json_null(),
                  "assumptions", "conclusions");
    if (condition && verdict != GC_ERROR)
        json_object_set_new(result, "claim", gc_json_text(gc_claim_name(&certificate->claim).text));
    if (verdict == GC_PROVED || verdict == GC_REFUTED)
        add_theorem(result, certificate);
    if (message)
        json_object_set_new(result, "message", gc_json_text(message));
    return result;
}

void gc_json_print(FILE *file, json_t *value)
{
    char *line = json_dumps(value, JSON_REAL_PRECISION(6));
    if (!line)
        gc_exhausted();
    fprintf(file, "%s\n", line);
    free(line);
    json_decref(value);
}
