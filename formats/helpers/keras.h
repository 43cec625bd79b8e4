/* What a file of Keras says about its recurrent layers, in gammacert-read-hdf5. */
#ifndef GC_HELPERS_KERAS_H
#define GC_HELPERS_KERAS_H

#include "formats/helpers/hdf5_storage.h"

/* keras.c. The text of an attribute of the object at `path`, for the caller to free; or NULL. */
char *gc_text_attribute(hid_t place, const char *path, const char *name);
/* Gives each recurrence a statement. `configuration` is that of a .keras archive, or NULL. */
bool gc_keras_state_layers(struct gc_members *members, hid_t file, const char *configuration,
                           struct gc_reason *why);

/* keras_config.c: what a model's configuration says about the recurrence at this path, if anything.
 */
bool gc_keras_look_up(struct gc_statement *out, const struct json_t *model, const char *path);

#endif
