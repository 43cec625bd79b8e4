/* What the attributes of an HDF5 file say about the layers of Keras. */
#include "formats/helpers/keras.h"

#include "formats/read/models/layer.h"

#include <jansson.h>

char *gc_text_attribute(hid_t place, const char *path, const char *name)
{
    if (H5Aexists_by_name(place, path, name, H5P_DEFAULT) <= 0)
        return NULL;
    hid_t attribute = H5Aopen_by_name(place, path, name, H5P_DEFAULT, H5P_DEFAULT);
    hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
    char *text = NULL;
    if (H5Tget_class(type) == H5T_STRING && H5Sget_simple_extent_npoints(space) == 1) {
        bool variable = H5Tis_variable_str(type) > 0;
        text = variable ? NULL : calloc(H5Tget_size(type) + 1, 1); /* the size may be damaged */
        H5Aread(attribute, type, variable ? (void *)&text : text);
    }
    H5Sclose(space);
    H5Tclose(type);
    H5Aclose(attribute);
    return text;
}

/*
 * The gates were hard by default before Keras 2.3, and in TensorFlow 1. Its last releases call
 * their Keras 2.2.4-tf, but so do TensorFlow 2.0 and 2.1, whose gates are logistic.
 */
static bool has_hard_gates_by_default(hid_t file)
{
    GC_FREED char *version = gc_text_attribute(file, ".", "keras_version");
    return version && gc_name_matches(version, "@([01]|2.[012]).*") &&
           strcmp(version, "2.2.4-tf") != 0;
}

/* Keras 3 calls a group after its layer's class, and may note the own name of a layer or cell. */
static void recover_name(struct gc_statement *out, hid_t file, const char *path)
{
    struct gc_reason whole = {""};
    for (const char *end = path; (end = strchr(end + 1, '/'));) {
        GC_FREED char *group = gc_printed("%.*s/vars", (int)(end - path), path);
        H5L_info_t link;
        if (H5Lget_info(file, group, &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_HARD)
            continue;
        GC_FREED char *name = gc_text_attribute(file, group, "name");
        if (name && !gc_name_matches(group, "*/cell/vars"))
            gc_join(&whole, "/", name);
        else if (name && !gc_name_matches(
                             name, "@(@(simple_rnn|gru|lstm)_cell|stacked_rnn_cells)?(_+([0-9]))"))
            GC_STATE(out->variant, "the cell %.60s, whose class the file does not state", name);
    }
    GC_STATE(out->layer, "%s", whole.text);
}

static void state_without_configuration(struct gc_statement *out, hid_t file,
                                        const struct gc_member *member)
{
    recover_name(out, file, member->name);
    if (member->tensor.rows != member->tensor.columns && has_hard_gates_by_default(file))
        GC_STATE(out->variant,
                 "hard gates (hard_sigmoid) by default in its release of Keras; if it "
                 "has others, save the whole model, with its configuration");
}

bool gc_keras_state_layers(struct gc_members *members, hid_t file, const char *configuration,
                           struct gc_reason *why)
{
    GC_FREED char *attribute = gc_text_attribute(file, ".", "model_config");
    const char *text = configuration ? configuration : attribute;
    if (!text && H5Aexists(file, "model_config") != 0)
        return gc_fail(why, "the model's configuration is corrupt");
    json_auto_t *model = text ? gc_parse_json(gc_span_of(text), why) : NULL;
    if (text && !model)
        return gc_fail(why, "the model's configuration: %s", why->text);
    for (size_t k = 0; k < members->n; k++) {
        struct gc_member *member = &members->at[k];
        struct gc_statement statement = {GC_KERAS_RECURRENCE};
        if (!gc_is_keras_recurrence(member->name))
            continue;
        if (!model || !gc_keras_look_up(&statement, model, member->name))
            state_without_configuration(&statement, file, member);
        gc_member_state(member, &statement);
    }
    return true;
}
