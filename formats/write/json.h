/* Results as JSON. Every value that is returned is a new reference. */
#ifndef GC_WRITE_JSON_H
#define GC_WRITE_JSON_H

#include "formats/common.h"

#include <jansson.h>

/* A string; bytes that are not plain UTF-8, as in some file names, become question marks. */
json_t *gc_json_text(const char *text);

/* Sets a member to such a string, unless the text is NULL. */
void gc_json_set(json_t *object, const char *name, const char *text);

/* An exact number, as a string: a decimal or p/q. */
json_t *gc_json_number(const struct gc_number *x);
json_t *gc_json_vector(const struct gc_vector *v);
/* The names of the conclusions with these bits. */
json_t *gc_json_tags(unsigned tags);

/*
 * The members that every verdict has. The theorem is stated only for proved and refuted; whatever
 * the certificate does not have yet is null or empty. `message` may be NULL.
 */
json_t *gc_json_verdict(enum gc_verdict verdict, const struct gc_certificate *certificate,
                        const char *message);

/* Writes one line, and releases the value. */
void gc_json_print(FILE *file, json_t *value);
/* The same line, without its end, for the caller to free. */
char *gc_json_line(const json_t *value);

#endif
