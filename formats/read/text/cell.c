/* Numbers as people and their programs write them. */
#include "formats/read/text/text.h"
#include "formats/real.h"

#include <float.h>
#include <math.h>

/* Whether the cell is like 12,345 or 1.234.567,8, with `mark` between thousands. */
static bool is_grouped(struct gc_span cell, char mark)
{
    if (!gc_contains(cell, mark))
        return false;
    const char *first = strpbrk(cell.at, "0123456789.,"), *end = cell.at + cell.length;
    const char *at = first + strspn(first, "0123456789");
    if (at == first || at - first > 3 || *first == '0' || *at != mark)
        return false;
    while (end - at >= 4 && *at == mark && gc_is_digit(at[1]) && gc_is_digit(at[2]) &&
           gc_is_digit(at[3]))
        at += 4;
    return at == end || *at == (mark == ',' ? '.' : ',');
}

/* Parses after rewriting a decimal comma, Fortran's D and a minus sign or dash. */
static const char *parse_respelled(struct gc_number *out, struct gc_span cell, char thousands)
{
    char plain[GC_NUMBER_MAX_LENGTH], *to = plain;
    if (cell.length > sizeof plain || cell.length == 0)
        return gc_number_parse(out, cell.at, cell.length);
    bool hex = gc_contains(cell, 'x') || gc_contains(cell, 'X');
    for (const char *at = cell.at, *end = at + cell.length; at < end; at++) {
        if (end - at >= 3 && (memcmp(at, "\u2212", 3) == 0 || memcmp(at, "\u2013", 3) == 0)) {
            *to++ = '-';
            at += 2;
        } else if (*at != thousands) {
            bool decimal_comma = *at == ',' && at + 1 < end && gc_is_digit(at[1]);
            *to++ = (char)(decimal_comma ? '.' : (*at | 0x20) == 'd' && !hex ? 'e' : *at);
        }
    }
    return gc_number_parse(out, plain, (size_t)(to - plain));
}

static const char *special_value(struct gc_span cell)
{
    size_t sign = cell.length > 0 && (*cell.at == '-' || *cell.at == '+');
    struct gc_span word = {cell.at + sign, cell.length - sign};
    if (gc_is_one_of(word, "nan"))
        return "is NaN, not a number";
    if (gc_is_one_of(word, "inf infinity"))
        return "is infinite";
    if (gc_is_one_of(word, "... \u2026"))
        return "shows that the print was elided; save the whole matrix";
    return gc_is_one_of(word, GC_MISSING_VALUES) ? "marks a missing value" : NULL;
}

bool gc_cell_is_numeric(struct gc_span cell)
{
    GC_SCOPED(gc_number) x = {0};
    return !parse_respelled(&x, cell, 0) || special_value(cell) ||
           (is_grouped(cell, ',') && !parse_respelled(&x, cell, ',')) ||
           (is_grouped(cell, '.') && !parse_respelled(&x, cell, '.'));
}

bool gc_cell_is_blank(struct gc_span cell)
{
    size_t k = 0;
    while (k < cell.length && (cell.at[k] == '-' || gc_is_one_of((struct gc_span){cell.at + k, 3},
                                                                 "\u2013 \u2014 \u2212")))
        k += cell.at[k] == '-' ? 1 : 3;
    return k >= cell.length;
}

bool gc_cell_digits(uint64_t *out, struct gc_span cell)
{
    uint64_t value = 0;
    for (size_t k = 0; k < cell.length; k++) {
        if (!gc_is_digit(cell.at[k]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, cell.at[k] - '0', &value))
            return false;
    }
    *out = value;
    return cell.length > 0;
}

/* The lowest word of floor(x 2^shift). `kept` is the part of x that it stands for. */
static uint64_t floor_word(struct gc_number *kept, const struct gc_number *x, long shift)
{
    mpz_t floor;
    mpz_init(floor);
    gc_number_floor(floor, x, shift);
    uint64_t word = mpz_get_ui(floor);
    mpz_clear(floor);
    *kept = gc_number_of(false, word, (int)-shift, 0);
    return word;
}

bool gc_cell_integer(uint64_t *out, struct gc_span cell)
{
    if (gc_cell_digits(out, cell))
        return true;
    GC_SCOPED(gc_number) x = {0}, whole = {0};
    if (!gc_contains(cell, '.') || gc_number_parse(&x, cell.at, cell.length))
        return false;
    *out = floor_word(&whole, &x, 0);
    return gc_number_compare(&x, &whole) == 0;
}

/* Rounds to the nearest float or double, ties to even. False if that is infinite. */
static bool round_to_binary(struct gc_number *x, int precision)
{
    _Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold a word");
    int sign = gc_number_sign(x);
    gc_number_abs(x);
    /* From 55 to 61 bits, the last of which is set if any were lost, round as x itself does. */
    long shift = sign ? 57 - gc_number_log2(x) : 0;
    struct gc_number kept;
    uint64_t bits = floor_word(&kept, x, shift);
    long double near = sign * scalblnl(bits | (gc_number_compare(x, &kept) != 0), -shift);
    double value = precision == FLT_MANT_DIG ? (float)near : (double)near;
    gc_number_clear(x);
    *x = gc_number_of_double(isfinite(value) ? value : 0);
    return isfinite(value);
}

static inline void see_mark(struct gc_mark_use *use, struct gc_span cell, char mark, size_t line)
{
    if (use->decimal || !gc_contains(cell, mark))
        return;
    if (!use->line) {
        use->line = line;
        snprintf(use->example, sizeof use->example, "%.*s", GC_SHOWN(cell));
    }
    use->decimal = !is_grouped(cell, mark);
}

static const char *parse(struct gc_reading *reading, struct gc_number *out, struct gc_span cell,
                         size_t line)
{
    int choice = reading->format.decimal_comma;
    if (choice) {
        char other = choice == GC_YES ? '.' : ',';
        if (gc_contains(cell, other) && !is_grouped(cell, other))
            return "does not have the decimal mark that --format names";
        return parse_respelled(out, cell, other);
    }
    see_mark(&reading->point, cell, '.', line);
    if (!gc_number_parse(out, cell.at, cell.length))
        return NULL;
    see_mark(&reading->comma, cell, ',', line);
    const char *problem = parse_respelled(out, cell, 0);
    if (problem && is_grouped(cell, ','))
        return "has thousands separators; remove them or give --format decimal-point";
    if (problem && is_grouped(cell, '.'))
        return "has thousands separators; remove them or give --format decimal-comma";
    return problem;
}

bool gc_cell_read(struct gc_reading *reading, struct gc_number *out, struct gc_span cell,
                  size_t line, size_t column)
{
    const char *problem = parse(reading, out, cell, line);
    if (!problem && reading->precision && !round_to_binary(out, reading->precision))
        problem = "is too large for the type that --as names";
    if (!problem)
        return true;
    gc_number_clear(out);
    if (gc_cell_is_blank(cell))
        return (reading->format.blank_zero && reading->used_format) ||
               gc_fail(reading->why, "line %zu, column %zu: the cell is %s; if it is 0, write 0%s",
                       line, column, cell.length ? "only '-'" : "blank",
                       reading->used_format && !reading->neurons ? " or give --format blank-zero"
                                                                 : "");
    return gc_fail(reading->why, "line %zu, column %zu: '%.*s' %s", line, column, GC_SHOWN(cell),
                   special_value(cell) ? special_value(cell) : problem);
}

bool gc_check_marks(struct gc_reading *reading, char separator)
{
    const struct gc_mark_use *point = &reading->point, *comma = &reading->comma;
    const char *remedy = reading->neurons ? "write decimal points and no thousands separators"
                                          : "give --format decimal-comma or --format decimal-point";
    if (point->line && comma->line)
        return gc_fail(reading->why,
                       "line %zu has '%s' but line %zu has '%s': decimal marks are mixed, or one "
                       "of them separates thousands; %s",
                       comma->line, comma->example, point->line, point->example, remedy);
    /* Semicolons come from countries where 1.234 may be more than a thousand. */
    const struct gc_mark_use *use = comma->line || separator != ';' ? comma : point;
    if (use->line && !use->decimal && (use == comma || !reading->neurons))
        return gc_fail_at(reading, use->line,
                          "'%s' is ambiguous, with a decimal mark or a thousands separator; %s",
                          use->example, remedy);
    if (comma->line)
        gc_note(reading, "decimal commas");
    return true;
}
