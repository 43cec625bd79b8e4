/* Whether a certificate settles the auditor's question. */
#include "claims.h"

#include <string.h>

/* Says what differs between the certificate's network and the auditor's. */
static bool same_text(const char *a, const char *b, const char *what, struct gc_reason *why)
{
    return strcmp(a, b) == 0 || gc_fail(why, "%s is %s there, but %s here", what, a, b);
}

static bool same_vector(const struct gc_vector *a, const struct gc_vector *b, const char *name,
                        struct gc_reason *why)
{
    for (size_t i = 0; i < a->n || i < b->n; i++) {
        const struct gc_number *x = gc_vector_entry(a, i), *y = gc_vector_entry(b, i);
        if (gc_number_compare(x, y) != 0)
            return gc_fail(why, "%s (entry %zu) is %s there, but %s here", name, i + 1,
                           gc_number_brief(x).text, gc_number_brief(y).text);
    }
    return true;
}

static bool same_matrix(const struct gc_matrix *A, const struct gc_matrix *B, const char *name,
                        struct gc_reason *why)
{
    size_t i, j;
    if (A->rows != B->rows || A->columns != B->columns)
        return gc_fail(why, "%s has another shape", name);
    if (gc_matrix_differ(&i, &j, A, B))
        return gc_fail(why, "%s (%zu, %zu) is %s there, but %s here", name, i + 1, j + 1,
                       gc_number_brief(gc_matrix_entry(A, i, j)).text,
                       gc_number_brief(gc_matrix_entry(B, i, j)).text);
    return true;
}

/* Valid networks of one model have the same parts, though perhaps not in the same order. */
static bool same_parts(const struct gc_parts *a, const struct gc_parts *b, struct gc_reason *why)
{
    for (size_t k = 0; k < a->n * b->n; k++) {
        const struct gc_part *p = &a->at[k / b->n], *q = &b->at[k % b->n];
        if (strcmp(p->keyword, q->keyword) == 0 &&
            (!same_matrix(&p->matrix, &q->matrix, p->keyword, why) ||
             !same_vector(&p->numbers, &q->numbers, p->keyword, why)))
            return false;
    }
    return true;
}

/* Labels count only where both networks have them. */
static bool same_network(const struct gc_network *a, const struct gc_network *b,
                         struct gc_reason *why)
{
    if (a->W.rows != b->W.rows)
        return gc_fail(why, "it has %zu neurons, not %zu", a->W.rows, b->W.rows);
    if (!same_text(gc_model_names[a->model], gc_model_names[b->model], "the model", why) ||
        !same_text(gc_activation_names[a->activation], gc_activation_names[b->activation],
                   "the activation", why) ||
        !same_vector(&a->shape, &b->shape, "the activation's parameter", why))
        return false;
    for (int p = 0; p < GC_PARAMETER_COUNT; p++) {
        const struct gc_vector *u = &a->parameter[p], *v = &b->parameter[p];
        if ((p == GC_ALPHA || p == GC_BETA) && (u->n == 0) != (v->n == 0)) /* absent is not 1 */
            return gc_fail(why, "only one of them has %s", gc_parameter_names[p]);
        if (!same_vector(u, v, gc_parameter_names[p], why))
            return false;
    }
    if (!same_matrix(&a->W, &b->W, "weight", why) || !same_parts(&a->parts, &b->parts, why))
        return false;
    for (size_t i = 0; i < a->label_count && i < b->label_count; i++) {
        if (!same_text(a->labels[i], b->labels[i], "a neuron's label", why))
            return false;
    }
    return true;
}

static bool covers(struct gc_check *check, const struct gc_parts *made,
                   const struct gc_parts *asked, const struct gc_certificate *cert)
{
    GC_EACH_KIND (kind) {
        if (kind->covers && !kind->covers(check, made, asked, cert))
            return false;
    }
    return true;
}

/* A refutation must be of at most what is asked: of a conclusion that is wanted, or a condition. */
static bool refutes(struct gc_check *check, const struct gc_certificate *cert,
                    const struct gc_question *question, const struct gc_condition *asked)
{
    const struct gc_condition *refuted = cert->claim.condition;
    struct gc_reason name = gc_claim_name(&cert->claim), *why = &check->why;
    unsigned wanted = question->tags | (question->condition || !question->tags ? asked->tags : 0);
    bool ruled_out = gc_tags_closure(wanted) & refuted->needed_for;
    if (question->tags && !ruled_out)
        return gc_fail(why, "a refutation of %s neither proves nor rules out %s conclusion",
                       name.text, refuted->needed_for ? "that" : "a");
    if ((ruled_out || gc_condition_implies(asked, refuted)) &&
        covers(check, &question->parts, &cert->claim.parts, cert))
        return true;
    return !check->over_limit &&
           gc_fail(why, "it refutes %s, which leaves open the %s that is asked", name.text,
                   asked->name);
}

/* A proof must show at least what is asked. Any condition will do for stability itself. */
static bool proves(struct gc_check *check, const struct gc_certificate *cert,
                   const struct gc_question *question, const struct gc_condition *asked,
                   bool stability)
{
    struct gc_reason name = gc_claim_name(&cert->claim), *why = &check->why;
    unsigned wanted = question->tags | (stability ? GC_BIT(GC_ASYMPTOTIC) : 0);
    unsigned missing = wanted & ~gc_tags_closure(gc_goal_of(cert).tags);
    if (question->condition && !stability && !gc_condition_implies(cert->claim.condition, asked))
        return gc_fail(why, "it is about %s, which does not give %s", name.text, asked->name);
    if (missing)
        return gc_fail(why, "%s does not conclude %s", name.text,
                       gc_tag_names[__builtin_ctz(missing)]);
    return covers(check, &cert->claim.parts, &question->parts, cert);
}

static bool settles(struct gc_check *check, const struct gc_certificate *cert,
                    const struct gc_question *question)
{
    const struct gc_condition *asked = gc_condition_find(
        question->condition ? question->condition : gc_default_condition(&question->parts),
        &cert->network, &check->why);
    /* A gate that names no claim asks for stability, where the default condition gives it. */
    bool named = question->condition || question->tags;
    bool gate = !named && (question->network || question->parts.n) && asked &&
                (gc_tags_closure(asked->tags) & GC_BIT(GC_ASYMPTOTIC));
    if (!named && !gate && !question->parts.n)
        return true;
    if (!asked)
        return false;
    if (cert->claim.outcome == GC_FAILS)
        return refutes(check, cert, question, asked);
    return proves(check, cert, question, asked, gate || (question->condition && asked->needed_for));
}

enum gc_verdict gc_audit(struct gc_check *check, const struct gc_certificate *cert,
                         const struct gc_question *question)
{
    struct gc_reason *why = &check->why;
    if (question->condition && !gc_condition_named(question->condition)) {
        gc_say(why, "there is no condition '%s'", question->condition);
        return GC_ERROR;
    }
    if (!gc_network_validate(&cert->network, why) || !gc_claim_validate(cert, why))
        return GC_ERROR;
    if (question->network && !same_network(&cert->network, question->network, why))
        gc_say(why, "the certificate is about another network: %s", why->text);
    else if (settles(check, cert, question))
        return gc_verify(check, cert);
    else
        gc_say(why, "the certificate does not settle the question: %s", why->text);
    return check->over_limit ? GC_UNDECIDED : GC_REJECTED;
}

bool gc_parse_limit(uint64_t *limit, const char *text, struct gc_reason *why)
{
    GC_SCOPED(gc_number) x = {0};
    GC_SCOPED(gc_integers) whole = gc_integers_new(1);
    if (gc_number_parse(&x, text, strlen(text)) || gc_number_compare(&x, &gc_one) < 0)
        return gc_fail(why, "a limit must be a number of at least 1, not '%s'", text);
    gc_number_floor(*whole.at, &x, 0);
    *limit = mpz_size(*whole.at) > 1 ? UINT64_MAX : mpz_get_ui(*whole.at);
    return true;
}
