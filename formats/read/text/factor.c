/* Titles that scale the numbers below them, which alone would be another network. */
#include "formats/read/text/text.h"

#define TIMES "(x|\\*|\u00d7|\u00b7|\u22c5|\\\\?times|\\\\cdot)"
#define NUMBER "[-+]?[0-9.][-+0-9.e/]*"

bool gc_read_titles(struct gc_reading *reading, const char *text, const char *end)
{
    static const char factor[] =
        "(^|[ \t=(,;])" NUMBER "\\)? *" TIMES "\\W*$"             /* W = 10 x */
        "|^[^=]*= *(-|[^=]* (" TIMES "|[-+]))\\W*$"               /* W = -, W = I + */
        "|^ *W *= *" NUMBER "\\W*$"                               /* W = 1/3 */
        "|(^|[([]|[a-z)] ) *" TIMES " *(10+|0?\\.[0-9]+)[^0-9]*$" /* weights (x1000) */
        "|[a-z] (\\*|\u00d7|times|x ) *[0-9]|[a-z] */ *10+\\W*$"  /* W * 2, W / 100 */
        "|(^\\W*|\\(|" TIMES " *)1(\\.0*)?e[-+]?[0-9]"            /* (1e-3) */
        "|10 *(\\^|\\*\\*|\u207b|\u00b2|\u00b3)"                  /* 10^-3 */
        "|((scaled|multipl[a-z]*|divided?) by|units of) *[0-9.]"  /* scaled by 10 */
        "|\\b(scal(e|ing)|factor|multiplier) *[:=] *" NUMBER      /* scale: 0.1 */
        "|^\\W*(scal(e|ing) ?|factor)+[ ,;\t]+" NUMBER "\\W*$";   /* factor,10 */
    struct gc_rows rows = {.at = text};
    for (struct gc_span line; gc_next_line(&rows, &line) && line.at + line.length < end;) {
        reading->said |= gc_declaration(line, rows.line);
        if (line.length < GC_SENTENCE && strcspn(line.at, "=0123456789\n") < line.length &&
            gc_matches(line, factor))
            return gc_fail_at(
                reading, rows.line,
                "'%.*s' may be a scale factor of the numbers below it. Save "
                "the weights themselves; or, if these are they, begin the line with #",
                GC_SHOWN(line));
    }
    reading->said |= rows.said;
    return true;
}
