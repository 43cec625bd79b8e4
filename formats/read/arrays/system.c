/* A Lur'e system, x' = Ax + Bf with f = g(Cx + Df), from the arrays of those names. */
#include "formats/read/arrays/binary.h"

#include <assert.h>
#include <ctype.h>

enum letter { A, B, C, D, E, LETTERS };

struct system {
    const struct gc_member *array[LETTERS]; /* D and E may be NULL */
    size_t states, nonlinearities;
};

/* Whether the member is called `prefix` and then the letter: A, or sys.A for the prefix "sys.". */
static bool is_called(const struct gc_member *member, struct gc_span prefix, int letter)
{
    return strncmp(member->name, prefix.at, prefix.length) == 0 &&
           member->name[prefix.length] == letter && !member->name[prefix.length + 1];
}

static size_t count_called(const struct gc_member **last, const struct gc_members *members,
                           struct gc_span prefix, int letter)
{
    size_t count = 0;
    for (size_t k = 0; k < members->n; k++) {
        if (is_called(&members->at[k], prefix, letter)) {
            *last = &members->at[k];
            count++;
        }
    }
    return count;
}

/* A small letter serves where the capital is absent, as in (A, b, c, d). */
static bool find_arrays(struct system *out, const struct gc_members *members, struct gc_span prefix,
                        struct gc_reason *why)
{
    bool capitals = true;
    *out = (struct system){0};
    for (enum letter k = A; k < LETTERS; k++) {
        size_t count = count_called(&out->array[k], members, prefix, 'A' + k);
        if (count == 0 && (k < E || !capitals)) {
            count = count_called(&out->array[k], members, prefix, 'a' + k);
            if (count > 0 && k == D && capitals)
                return gc_fail(why, "the array d stands beside A, B and C; call it D if it is the "
                                    "feedthrough, and otherwise add D = 0. The file holds");
            capitals &= count == 0;
        }
        if (count > 1)
            return gc_fail(why, "several arrays are called %c; the file holds", 'A' + k);
        if (count == 0 && k < D)
            return gc_fail(why,
                           "a Lur'e system needs arrays A, B and C, but %c is not there; the "
                           "file holds",
                           'A' + k);
    }
    if (out->array[D] && out->array[D]->tensor.count == 0) /* MATLAB's [] */
        out->array[D] = NULL;
    return true;
}

/* A vector may lie either way, since only one of them gives a row or a column of this length. */
static bool has_shape(const struct gc_member *member, size_t rows, size_t columns)
{
    const struct gc_tensor *tensor = &member->tensor;
    if (rows == 1 || columns == 1)
        return tensor->long_axes <= 1 && tensor->count == rows * columns;
    return tensor->long_axes == 2 && tensor->rows == rows && tensor->columns == columns;
}

static bool misfit(const struct gc_member *member, const char *needed, struct gc_reason *why)
{
    return gc_fail(why, "array %.100s (%s) must %s", member->name,
                   gc_shape_in_words(&member->tensor).text, needed);
}

/* With `transposed`, each array is stored the other way round. */
static bool check_shapes(struct system *system, bool transposed, struct gc_reason *why)
{
    const struct gc_member *const *array = system->array;
    assert(array[A] && array[B] && array[C]);
    size_t n = system->states = array[A]->tensor.rows;
    if (n == 0 || n > GC_MAX_NEURONS || !has_shape(array[A], n, n))
        return misfit(array[A], "be a square matrix", why);
    size_t m = system->nonlinearities = array[B]->tensor.count / n;
    size_t tall = transposed ? m : n, wide = transposed ? n : m;
    if (m == 0 || m > GC_MAX_NEURONS || !has_shape(array[B], tall, wide))
        return misfit(array[B],
                      gc_words("have %zu %s, as A has", n, transposed ? "columns" : "rows").text,
                      why);
    if (!has_shape(array[C], wide, tall))
        return misfit(array[C], gc_words("be %zu x %zu, to fit A and B", wide, tall).text, why);
    if (array[D] && !has_shape(array[D], m, m) && array[D]->tensor.count != 1)
        return misfit(array[D], gc_words("be %zu x %zu, to fit B and C", m, m).text, why);
    if (array[E] && has_shape(array[E], n, n))
        return gc_fail(why,
                       "array %.100s may make this a descriptor system, Ex' = Ax + Bf, which "
                       "is not modelled; divide A and B by it, and leave it out",
                       array[E]->name);
    return true;
}

/* What stands before the A of a member that is called A, a, NAME.A or NAME/A; or no span. */
static struct gc_span prefix_of_a(const char *name)
{
    size_t length = strlen(name);
    bool is_a = length > 0 && toupper((unsigned char)name[length - 1]) == 'A' &&
                (length == 1 || strchr("./", name[length - 2]));
    return is_a ? (struct gc_span){name, length - 1} : (struct gc_span){0};
}

/* The only system, or the one inside the struct, group or dictionary that `key` names. */
static bool find_system(struct system *out, const struct gc_members *members, const char *key,
                        struct gc_reason *why)
{
    enum { MAX_PLACES = 100 };
    GC_SCOPED(gc_names) places = {0};
    struct gc_reason found = {""};
    size_t count = 0;
    gc_say(why, "a Lur'e system needs arrays A, B and C%s%.100s; the file holds",
           key ? " inside " : "", key ? key : "");
    for (size_t k = 0; k < members->n && places.n < MAX_PLACES; k++) {
        struct system system;
        struct gc_span prefix = prefix_of_a(members->at[k].name);
        size_t known = places.n;
        bool asked =
            !key || (prefix.length == strlen(key) + 1 && strncmp(prefix.at, key, strlen(key)) == 0);
        if (!prefix.at || !asked || gc_names_add(&places, prefix) < known ||
            !find_arrays(&system, members, prefix, why))
            continue;
        *out = system;
        count++;
        gc_append_item(&found, ", ", "%.*s", (int)prefix.length - (prefix.length > 0),
                       prefix.length > 0 ? prefix.at : "");
    }
    if (count > 1 || places.n == MAX_PLACES)
        return gc_fail(why,
                       "there are several systems (%.300s); choose one with --key. The file "
                       "holds",
                       found.text);
    return count == 1;
}

bool gc_holds_system(const struct gc_members *members)
{
    struct system system = {0};
    struct gc_reason unused;
    return find_system(&system, members, NULL, &unused) && check_shapes(&system, false, &unused);
}

static bool read_array(struct gc_matrix *out, struct gc_reading *reading,
                       const struct gc_container *container, const struct system *system,
                       enum letter letter)
{
    size_t rows = letter == A || letter == B ? system->states : system->nonlinearities;
    GC_SCOPED(gc_matrix) stored = {0};
    if (!gc_member_matrix(&stored, reading, container, system->array[letter], letter == A))
        return false;
    bool vector = stored.rows == 1 || stored.columns == 1;
    if (vector ? stored.rows != rows : reading->options->transpose)
        gc_matrix_transpose(out, &stored);
    else
        gc_matrix_copy(out, &stored);
    return true;
}

/* D becomes the matrix of the reading, which is transposed later if that is asked. */
static bool read_feedthrough(struct gc_reading *reading, const struct gc_container *container,
                             const struct system *system)
{
    size_t m = system->nonlinearities;
    struct gc_matrix *matrix = &reading->matrix;
    if (system->array[D] && !gc_member_matrix(matrix, reading, container, system->array[D], false))
        return false;
    if (matrix->rows == m)
        return true;
    if (matrix->nonzeros > 0)
        return misfit(system->array[D], gc_words("be 0 or %zu x %zu", m, m).text, reading->why);
    gc_matrix_clear(matrix);
    gc_matrix_init(matrix, m);
    while (matrix->rows < m)
        gc_matrix_end_row(matrix);
    return true;
}

bool gc_read_system(struct gc_reading *reading, const struct gc_container *container)
{
    static const char *const keywords[] = {[A] = "A", [B] = "B", [C] = "C"};
    const struct gc_read_options *options = reading->options;
    struct system system = {0};
    if (options->undirected || options->layer)
        return gc_fail(reading->why, "--%s has no meaning for a Lur'e system",
                       options->layer ? "layer" : "undirected");
    if (!find_system(&system, container->members, options->key, reading->why))
        return gc_members_list(reading, container->members);
    if (!check_shapes(&system, options->transpose, reading->why))
        return false;
    gc_note(reading,
            "that is %s, of a system with %zu state%s from the arrays %.60s, %.60s and %.60s",
            system.array[D] ? system.array[D]->name : "D, which is absent", system.states,
            gc_plural(system.states), system.array[A]->name, system.array[B]->name,
            system.array[C]->name);
    for (enum letter k = A; k <= C; k++) {
        struct gc_matrix *part = gc_part_matrix(&reading->stored.parts, keywords[k]);
        if (!read_array(part, reading, container, &system, k))
            return false;
    }
    return read_feedthrough(reading, container, &system);
}
