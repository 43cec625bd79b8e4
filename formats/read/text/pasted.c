/* Matrices in brackets: [1 2; 3 4], [[1, 2], [3, 4]], NumPy's print, and LaTeX's matrices. */
#include "formats/read/text/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct pasted {
    struct gc_reading *reading;
    struct gc_cell_reader reader;
    const char *at;
    size_t line;
    struct gc_vector values;
    size_t rows, width, in_row;
    char gap;      /* what parts the numbers of this row: ',' or ' '; 0 before the second */
    bool comma;    /* one has come since the last number */
    bool wrapping; /* line ends do not end rows */
};

static bool take(const char **at, const char *word)
{
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

/* Passes over "W = np.array(" and its like. Other functions could change the matrix. */
static const char *after_prefix(const char *at)
{
    const char *prefix = "^[ \t$]*([[:alnum:]_.]*[ \t]*:?=\\s*)?((j?np|numpy|torch)\\.)?"
                         "((array|asarray|matrix|tensor)\\(\\s*)?";
    return at + (strcspn(at, "=($\n") < strcspn(at, "[{\n")
                     ? gc_matches((struct gc_span){at, SIZE_MAX}, prefix)
                     : strspn(at, " \t"));
}

/* The text after \begin{bmatrix} or \end{bmatrix} and their kin, or NULL. */
static const char *after_environment(const char *at, const char *command)
{
    if (!take(&at, command))
        return NULL;
    at += *at == 'b' || *at == 'p' || *at == 'B';
    return take(&at, "matrix}") ? at : NULL;
}

const char *gc_find_pasted(const char *text)
{
    struct gc_rows rows = {.at = text};
    struct gc_span line;
    for (size_t k = 0; k < 8 && gc_next_line(&rows, &line); k++) {
        const char *at = after_prefix(line.at), *inside = at + strspn(at, "[{ \t\n\"");
        if (after_environment(at, "\\begin{"))
            return at;
        if ((*at == '[' || *at == '{') &&
            (gc_is_digit(*inside) || (*inside && strchr("+-.]\xe2", *inside)) ||
             gc_cell_is_numeric((struct gc_span){inside, strcspn(inside, ",; ]\n")})))
            return at;
        /* Only a plain title may come before the matrix: no numbers in rows, and no arithmetic. */
        size_t margin = strspn(line.at, " \t,;");
        if ((margin < line.length && !isalpha((unsigned char)line.at[margin])) ||
            strcspn(line.at, "*([\n") < line.length)
            break;
    }
    return NULL;
}

static bool fail(const struct pasted *matrix, const char *problem)
{
    return gc_fail(matrix->reading->why, "line %zu: %s", matrix->line, problem);
}

static bool end_row(struct pasted *matrix)
{
    if (matrix->in_row > 0 && matrix->rows++ == 0)
        matrix->width = matrix->in_row;
    if (matrix->in_row > 0 && matrix->in_row != matrix->width)
        return gc_fail(matrix->reading->why,
                       "line %zu: row %zu has %zu entries but row 1 has %zu: the matrix is ragged",
                       matrix->line, matrix->rows, matrix->in_row, matrix->width);
    matrix->in_row = 0;
    matrix->gap = 0;
    matrix->comma = false;
    return true;
}

static bool read_number(struct pasted *matrix)
{
    struct gc_span cell = {matrix->at, strcspn(matrix->at + 1, " \t\n,;&[]{}\\") + 1};
    matrix->at += cell.length;
    if (cell.length > 2 && cell.at[0] == '"' && cell.at[cell.length - 1] == '"')
        cell = (struct gc_span){cell.at + 1, cell.length - 2};
    struct gc_number x = {0};
    bool ok = gc_cell_read(&matrix->reader, &x, cell, matrix->line, matrix->in_row + 1) &&
              gc_check_entries(matrix->reading, matrix->values.n + 1);
    gc_vector_push(&matrix->values, &x);
    gc_number_clear(&x);
    char gap = matrix->comma ? ',' : ' ';
    if (ok && matrix->gap && matrix->gap != gap)
        return fail(matrix, "both commas and blanks part the numbers of a row; decimal commas "
                            "cannot be read inside brackets");
    matrix->gap = (char)(matrix->in_row++ > 0 ? gap : 0);
    matrix->comma = false;
    return ok;
}

/* Reads one number or one piece of punctuation other than a bracket. */
static bool read_token(struct pasted *matrix)
{
    if (!*matrix->at)
        return fail(matrix, "the text is truncated: the matrix is never closed");
    if (take(&matrix->at, " ") || take(&matrix->at, "\t"))
        return true;
    if (*matrix->at == '#' || *matrix->at == '%') {
        matrix->at = strchrnul(matrix->at, '\n');
        return true;
    }
    if (take(&matrix->at, "\n")) {
        bool ok = matrix->wrapping || end_row(matrix);
        matrix->line++;
        return ok;
    }
    if (take(&matrix->at, ";") || take(&matrix->at, "\\\\"))
        return end_row(matrix);
    if (!take(&matrix->at, ",") && !take(&matrix->at, "&"))
        return read_number(matrix);
    if (matrix->comma || matrix->in_row == 0)
        return fail(matrix, "an entry is blank; write 0 if it is 0");
    return matrix->comma = true;
}

static bool read_list(struct pasted *matrix)
{
    char closing = *matrix->at++ == '[' ? ']' : '}';
    while (*matrix->at != closing) {
        if (*matrix->at == '[' || *matrix->at == '{')
            return fail(matrix, "the brackets are nested too deeply, or unevenly, for a matrix");
        if (!read_token(matrix))
            return false;
    }
    matrix->at++;
    return end_row(matrix);
}

static bool read_list_of_rows(struct pasted *matrix)
{
    char opening = *matrix->at++, closing = opening == '[' ? ']' : '}';
    matrix->wrapping = true;
    while (*matrix->at != closing) {
        size_t before = matrix->rows;
        if (take(&matrix->at, ","))
            continue;
        if (*matrix->at == opening) {
            if (!read_list(matrix))
                return false;
            if (matrix->rows != before + 1)
                return fail(matrix, "an inner list is empty or holds several rows");
        } else if (!read_token(matrix) ||
                   (matrix->in_row > 0 && !fail(matrix, "a number stands between the rows"))) {
            return false;
        }
    }
    matrix->at++;
    return true;
}

static bool read_body(struct pasted *matrix)
{
    const char *end = after_environment(matrix->at, "\\begin{");
    if (end) {
        matrix->wrapping = true;
        for (matrix->at = end; !(end = after_environment(matrix->at, "\\end{"));) {
            if (!read_token(matrix))
                return false;
        }
        matrix->at = end;
        return end_row(matrix);
    }
    struct gc_rows rows = {.at = matrix->at + 1};
    struct gc_span line;
    if (gc_next_line(&rows, &line) && line.at[strspn(line.at, " \t")] == *matrix->at)
        return read_list_of_rows(matrix);
    /* A long vector is printed over several lines, whereas MATLAB's line ends part rows. */
    size_t n = matrix->reading->neurons, count = 0;
    for (const char *at = matrix->at + 1; n > 0 && count <= n; count++) {
        at += strspn(at, " \t\n,");
        if (!*at || *at == ']')
            break;
        at += strcspn(at, " \t\n,]");
    }
    matrix->wrapping = n > 0 && count <= n;
    return read_list(matrix);
}

/* Only what cannot change the matrix may follow it; not ', .T or / 3. */
static bool read_ending(struct pasted *matrix)
{
    static const char *const keywords[] = {"dtype=", "device=", "requires_grad=", "grad_fn="};
    while (*matrix->at) {
        bool skip = *matrix->at == '#' || *matrix->at == '%' || take(&matrix->at, "```");
        for (size_t k = 0; k < GC_COUNT(keywords); k++) {
            if (take(&matrix->at, keywords[k]))
                matrix->at += strcspn(matrix->at, ",)\n");
        }
        if (skip)
            matrix->at = strchrnul(matrix->at, '\n');
        if (*matrix->at && !strchr(" \t\n,;)$", *matrix->at))
            return gc_fail(matrix->reading->why, "line %zu: unexpected '%.*s' after the matrix",
                           matrix->line, (int)strcspn(matrix->at, "\n") % 60, matrix->at);
        matrix->line += *matrix->at == '\n';
        matrix->at += *matrix->at != '\0';
    }
    return true;
}

bool gc_read_pasted(struct gc_reading *reading, const char *text, const char *start)
{
    struct pasted matrix = {reading, {reading, ' '}, start, gc_line_at(text, start)};
    reading->kind = "matrix in brackets";
    if (matrix.line > 1)
        gc_note(reading, "it begins on line %zu", matrix.line);
    bool ok = gc_check_no_factor(text, start, reading->why) && read_body(&matrix) &&
              read_ending(&matrix) && gc_check_shape(reading, matrix.rows, matrix.width);
    gc_matrix_reserve(&reading->matrix, matrix.width, matrix.values.n);
    for (size_t i = 0; ok && i < matrix.rows; i++) {
        for (size_t j = 0; j < matrix.width; j++)
            gc_matrix_append(&reading->matrix, j, &matrix.values.at[i * matrix.width + j]);
        gc_matrix_end_row(&reading->matrix);
    }
    gc_vector_clear(&matrix.values);
    return ok;
}

bool gc_read_unbracketed(struct gc_reading *reading, struct gc_span numbers)
{
    char *text = gc_allocate(numbers.length + 3, 1);
    text[0] = '[';
    *(char *)mempcpy(text + 1, numbers.at, numbers.length) = ']';
    bool ok = gc_read_pasted(reading, text, text);
    free(text);
    return ok;
}
