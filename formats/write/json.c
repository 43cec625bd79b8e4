#include "formats/write/json.h"

#include "formats/write/number.h"
#include "verify/claim_decision.h"

#include <string.h>

json_t *gc_json_text(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_string(gc_words("%s", text).text);
}

void gc_json_set(json_t *object, const char *name, const char *text)
{
    if (text)
        json_object_set_new(object, name, gc_json_text(text));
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
    GC_FREED char *fraction = mpq_get_str(NULL, 10, q);
    mpq_clear(q);
    return json_string(fraction);
}

json_t *gc_json_vector(const struct gc_vector *v)
{
    json_t *list = json_array();
    for (size_t i = 0; i < v->n; i++)
        json_array_append_new(list, gc_json_number(&v->at[i]));
    return list;
}

static json_t *list_names(const char *const *names, unsigned members)
{
    json_t *list = json_array();
    for (int k = 0; names[k]; k++) {
        if (members & GC_BIT(k))
            json_array_append_new(list, json_string(names[k]));
    }
    return list;
}

json_t *gc_json_tags(unsigned tags)
{
    return list_names(gc_tag_names, tags);
}

static void add_theorem(json_t *result, const struct gc_certificate *certificate)
{
    struct gc_theorem theorem;
    json_t *statements = json_array(), *assumptions = json_object_get(result, "assumptions");
    gc_theorem_state(&theorem, certificate);
    for (size_t k = 0; k < theorem.count; k++)
        json_array_append_new(theorem.line[k].heading <= GC_ASSUMPTION ? assumptions : statements,
                              json_string(theorem.line[k].words.text));
    json_object_set_new(result, "conclusions", gc_json_tags(theorem.tags));
    json_object_set_new(result, "theorem", statements);
    gc_json_set(result, "also_holds_for", gc_theorem_transfer(certificate));

    const struct gc_claim *claim = &certificate->claim;
    static const char *const quantities[] = {"rate", "constant", "tolerance"};
    for (size_t k = 0; k < GC_COUNT(quantities); k++) {
        const struct gc_vector *value = gc_numbers(&claim->parts, quantities[k]);
        if (value->n == 1)
            json_object_set_new(result, quantities[k], gc_json_number(value->at));
    }
    const struct gc_part *delays = gc_part(&claim->parts, "delays");
    gc_json_set(result, "delays", delays->keyword ? delays->word : NULL);
    const struct gc_vector *slope = gc_numbers(&claim->parts, "delay-slope");
    if (slope->n == 1)
        json_object_set_new(result, "delay_slope", gc_json_number(slope->at));
    if (gc_input(claim)->n > 0)
        json_object_set_new(result, "input", gc_json_vector(gc_input(claim)));
    if (gc_instability(certificate))
        json_object_set_new(result, "instability",
                            list_names(gc_instability_names, gc_instability(certificate)));
    if (gc_tolerance(&claim->parts) != GC_RIGID)
        gc_json_set(result, "tolerance_kind", gc_part(&claim->parts, "tolerance")->word);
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
        gc_json_set(result, "claim", gc_claim_name(&certificate->claim).text);
    if (gc_is_settled(verdict))
        add_theorem(result, certificate);
    gc_json_set(result, "message", message);
    return result;
}

/* Estimates need few digits, and the state of an equilibrium all that it has. */
char *gc_json_line(const json_t *value)
{
    bool states =
        json_object_get(value, "equilibria") || json_object_get(value, "unproved_equilibria");
    char *line = json_dumps(value, JSON_REAL_PRECISION(states ? 17 : 6));
    if (!line)
        gc_exhausted();
    return line;
}

void gc_json_print(FILE *file, json_t *value)
{
    GC_FREED char *line = gc_json_line(value);
    fprintf(file, "%s\n", line);
    json_decref(value);
}
