/* Matrices in brackets: [1 2; 3 4], [[1, 2], [3, 4]], NumPy's print, and LaTeX's matrices. */
#include "formats/read/text/text.h"

#include <ctype.h>

struct pasted {
    struct gc_reading *reading;
    const char *at;
    size_t line, in_row;
    bool comma, commas; /* one has come since the last number; one came before that number */
    bool wrapping;      /* line ends do not end rows */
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

static bool end_row(struct pasted *text)
{
    struct gc_matrix *A = &text->reading->matrix;
    if (text->in_row == 0)
        return true;
    gc_matrix_end_row(A);
    if (A->rows > 1 && text->in_row != A->columns)
        return gc_fail_at(text->reading, text->line,
                          "row %zu has %zu entries but row 1 has %zu: the matrix is ragged",
                          A->rows, text->in_row, A->columns);
    A->columns = text->in_row;
    *text = (struct pasted){text->reading, text->at, text->line, .wrapping = text->wrapping};
    return true;
}

static bool read_number(struct pasted *text)
{
    struct gc_reading *reading = text->reading;
    struct gc_span cell = {text->at, strcspn(text->at + 1, " \t\n,;&[]{}\\") + 1};
    text->at += cell.length;
    if (cell.length > 2 && cell.at[0] == '"' && cell.at[cell.length - 1] == '"')
        cell = (struct gc_span){cell.at + 1, cell.length - 2};
    GC_SCOPED(gc_number) x = {0};
    if (!gc_cell_read(reading, &x, cell, text->line, text->in_row + 1))
        return false;
    gc_matrix_push(&reading->matrix, text->in_row, &x);
    if (text->in_row++ > 1 && text->comma != text->commas)
        return gc_fail_at(reading, text->line,
                          "both commas and blanks part the numbers of a row; decimal commas "
                          "cannot be read inside brackets");
    text->commas = text->comma;
    text->comma = false;
    return gc_check_entries(reading, reading->matrix.nonzeros);
}

/* Reads one number or one piece of punctuation other than a bracket. */
static bool read_token(struct pasted *text)
{
    if (!*text->at)
        return gc_fail_at(text->reading, text->line, "the text is truncated: a bracket is open");
    if (gc_is_blank(*text->at) || *text->at == '#' || *text->at == '%') {
        text->at += gc_is_blank(*text->at) ? 1 : strcspn(text->at, "\n");
        return true;
    }
    if (take(&text->at, "\n")) {
        bool ok = text->wrapping || end_row(text);
        text->line++;
        return ok;
    }
    if (take(&text->at, ";") || take(&text->at, "\\\\"))
        return end_row(text);
    if (!take(&text->at, ",") && !take(&text->at, "&"))
        return read_number(text);
    if (text->comma || text->in_row == 0)
        return gc_fail_at(text->reading, text->line, "an entry is blank; write 0 if it is 0");
    return text->comma = true;
}

/* Reads a list of numbers; or, if `of_rows`, a list of such lists. */
static bool read_list(struct pasted *text, bool of_rows)
{
    const struct gc_matrix *A = &text->reading->matrix;
    char closing = *text->at++ == '[' ? ']' : '}';
    while (*text->at != closing) {
        size_t before = A->rows;
        bool inner = *text->at == '[' || *text->at == '{';
        if (inner && !of_rows)
            return gc_fail_at(text->reading, text->line,
                              "the brackets are nested too deeply, or unevenly, for a matrix");
        if (!(inner ? read_list(text, false)
                    : (of_rows && take(&text->at, ",")) || read_token(text)))
            return false;
        if (of_rows && (text->in_row > 0 || A->rows != before + inner))
            return gc_fail_at(text->reading, text->line, "each row must be one inner list");
    }
    text->at++;
    return end_row(text);
}

static bool read_body(struct pasted *text)
{
    const char *end = after_environment(text->at, "\\begin{");
    if (end) {
        for (text->at = end; !(end = after_environment(text->at, "\\end{"));) {
            if (!read_token(text))
                return false;
        }
        text->at = end;
        return end_row(text);
    }
    struct gc_rows rows = {.at = text->at + 1};
    struct gc_span line;
    if (gc_next_line(&rows, &line) && line.at[strspn(line.at, " \t")] == *text->at)
        return read_list(text, true);
    /* A long vector is printed over several lines, whereas MATLAB's line ends part rows. */
    size_t n = text->reading->neurons, count = 0;
    for (end = text->at + 1; count <= n && !strchr("]", *(end += strspn(end, " \t\n,"))); count++)
        end += strcspn(end, " \t\n,]");
    text->wrapping = count <= n;
    return read_list(text, false);
}

/* Only what cannot change the matrix may follow it; not ', .T or / 3. */
static bool read_ending(struct pasted *text)
{
    const char *keyword = "^(dtype|device|requires_grad|grad_fn)=";
    for (const char *at = text->at; *(at += strspn(at, " \t\n,;)$"));) {
        struct gc_span rest = {at, strcspn(at, "\n")};
        bool comment = *at == '#' || *at == '%' || take(&at, "```");
        if (!comment && !gc_matches(rest, keyword))
            return gc_fail_at(text->reading, text->line - 1 + gc_line_at(text->at, at),
                              "unexpected '%.*s' after the matrix", GC_SHOWN(rest));
        at += strcspn(at, comment ? "\n" : ",)\n");
    }
    return true;
}

bool gc_read_pasted(struct gc_reading *reading, const char *text, const char *start)
{
    struct pasted body = {reading, start, gc_line_at(text, start), .wrapping = true};
    reading->kind = "matrix in brackets";
    if (body.line > 1)
        gc_note(reading, "it begins on line %zu", body.line);
    gc_matrix_init(&reading->matrix, 0);
    return gc_read_titles(reading, text, start) && read_body(&body) && read_ending(&body) &&
           gc_check_shape(reading, reading->matrix.rows, reading->matrix.columns);
}

bool gc_read_literal(struct gc_reading *reading, const char *text)
{
    const char *start = gc_find_pasted(text);
    if (start)
        return gc_read_pasted(reading, text, start);
    int length = (int)strlen(text), round = *text == '(' && text[length - 1] == ')';
    GC_FREED char *bracketed = gc_printed("[%.*s]", length - 2 * round, text + round);
    return gc_read_pasted(reading, bracketed, bracketed);
}
