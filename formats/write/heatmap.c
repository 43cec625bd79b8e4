#include "formats/write/plot.h"

#include "formats/real.h"

#include <math.h>
#include <stdlib.h>

enum { NAMED_ROWS = 24, LEVELS = 6, LEFT = 130, TOP = 34, NUMBERED_ROWS = 7 };
enum { FEW_NAMES = 5, NAME_PIXELS = 12, LEAST_PIXELS = 40, KEY_PIXELS = 14 * (2 * LEVELS + 1) };

struct map {
    struct side {
        size_t n, bin, cells; /* a cell stands for `bin` rows or columns */
        int pixels;
    } rows, columns;
    double *value; /* of each cell: the total size of its entries, with the sign of their sum */
    double largest;
};

static struct side side_of(size_t n, const struct gc_matrix *A)
{
    size_t bin = (n - 1) / GC_MOST_CELLS + 1, longer = A->rows > A->columns ? A->rows : A->columns;
    size_t pixels = (longer < 5 ? 200 : 320) * n / longer;
    return (struct side){n, bin, (n - 1) / bin + 1,
                         pixels < LEAST_PIXELS ? LEAST_PIXELS : (int)pixels};
}

static void gather(struct map *map, const struct gc_matrix *A)
{
    *map = (struct map){side_of(A->rows, A), side_of(A->columns, A)};
    GC_FREED double *sum = gc_allocate(map->rows.cells * map->columns.cells, sizeof *sum);
    map->value = gc_allocate(map->rows.cells * map->columns.cells, sizeof *sum);
    for (size_t i = 0; i < A->rows; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            double value = fmax(fmin(gc_number_to_double(&A->value[k], 0), 1e299), -1e299);
            size_t c = i / map->rows.bin * map->columns.cells + A->index[k] / map->columns.bin;
            sum[c] += value;
            map->value[c] = copysign(fabs(map->value[c]) + fabs(value), sum[c]);
            map->largest = fmax(map->largest, fabs(map->value[c]));
        }
    }
}

/* From -LEVELS to LEVELS, by the square root of the size. Only 0 has the level 0. */
static int level_of(const struct map *map, double value)
{
    return value == 0
               ? 0
               : (int)copysign(fmax(ceil(LEVELS * sqrt(fabs(value) / map->largest)), 1), value);
}

/* Between white and blue, or white and red. */
static unsigned colour_of(int level)
{
    unsigned full = level < 0 ? 0x0072b2 : 0xd55e00, colour = 0;
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (255 - (255 - (full >> shift & 255)) * (unsigned)abs(level) / LEVELS) << shift;
    return colour;
}

static void draw_cells(FILE *file, const struct map *map)
{
    size_t across = map->columns.cells, cells = map->rows.cells * across;
    double width = (double)map->columns.pixels / across,
           height = (double)map->rows.pixels / map->rows.cells;
    bool numbered = map->rows.n <= NUMBERED_ROWS && across <= NUMBERED_ROWS;
    fprintf(file, "<g transform='translate(%d %g) scale(%g %g)' shape-rendering='crispEdges'>\n",
            LEFT, TOP + height / 2, width, height);
    for (int level = -LEVELS; level <= LEVELS; level++) {
        fprintf(file, "<path stroke='#%06x' d='", colour_of(level));
        for (size_t c = 0; level != 0 && c < cells; c++) {
            if (level_of(map, map->value[c]) == level)
                fprintf(file, "M%zu %zuh1", c % across, c / across);
        }
        fputs("'/>\n", file);
    }
    fprintf(file, "</g><path d='M%d %dh%dv%dh-%dz' fill='none' stroke='#777'/>\n", LEFT, TOP,
            map->columns.pixels, map->rows.pixels, map->columns.pixels);
    for (size_t c = 0; numbered && c < cells; c++) {
        size_t row = c / across, column = c % across;
        fprintf(
            file,
            "<text x='%.0f' y='%.0f' font-size='11' text-anchor='middle' fill='%s'>%.3g</text>\n",
            LEFT + width * (column + 0.5), TOP + height * (row + 0.5) + 4,
            abs(level_of(map, map->value[c])) >= LEVELS - 1 ? "#fff" : "#222", map->value[c]);
    }
}

/* Every row or column is named, or a few of them. */
static void draw_names(FILE *file, const struct map *map, const struct gc_heatmap_axes *axes,
                       bool of_rows)
{
    const struct side *side = of_rows ? &map->rows : &map->columns;
    size_t count = side->n <= NAMED_ROWS && side->pixels >= NAME_PIXELS * (int)side->n ? side->n
                   : side->pixels >= FEW_NAMES * 2 * NAME_PIXELS                       ? FEW_NAMES
                                                                                       : 1;
    int bottom = TOP + map->rows.pixels;
    for (size_t p = 0; p < count; p++) {
        size_t k = count == side->n || count == 1 ? p : p * (side->n - 1) / (count - 1);
        size_t neuron = axes->members ? axes->members[k] : k;
        double at = side->pixels * (k + 0.5) / side->n;
        struct gc_reason name = gc_words("%zu", neuron + 1);
        if (of_rows)
            fprintf(file, "<text x='%d' y='%.0f' font-size='11' text-anchor='end'>", LEFT - 5,
                    TOP + at + 4);
        else if (axes->labels || count > 12)
            fprintf(file,
                    "<text transform='translate(%.0f %d) rotate(-60)' font-size='11' "
                    "text-anchor='end'>",
                    LEFT + at + 4, bottom + 9);
        else
            fprintf(file, "<text x='%.0f' y='%d' font-size='11' text-anchor='middle'>", LEFT + at,
                    bottom + 15);
        gc_markup_short(file, axes->labels ? axes->labels[neuron] : name.text, of_rows ? 14 : 9,
                        "</text>\n");
    }
}

static void draw_key(FILE *file, const struct map *map)
{
    int x = LEFT + map->columns.pixels + 30;
    for (int level = LEVELS; level >= -LEVELS; level--) {
        int y = TOP + 14 * (LEVELS - level);
        fprintf(file, "<path d='M%d %dh16v14h-16z' fill='#%06x' stroke='#ccc'/>", x, y,
                colour_of(level));
        if (level % 3 == 0)
            fprintf(file, "<text x='%d' y='%d'>%s%.3g</text>\n", x + 22, y + 11,
                    level > 0   ? "up to "
                    : level < 0 ? "down to "
                                : "",
                    map->largest * (level * abs(level) / (double)(LEVELS * LEVELS)));
    }
}

void gc_heatmap_write(FILE *file, const char *title, const struct gc_matrix *A,
                      const struct gc_heatmap_axes *axes)
{
    struct map map;
    gather(&map, A);
    int height = TOP + map.rows.pixels + (axes->labels ? 90 : 56);
    gc_svg_open(file, 720, (int)fmax(height, TOP + KEY_PIXELS + NAME_PIXELS), title);
    gc_markup(file, "<text x='76' y='22' font-size='14' font-weight='bold'>", title, "</text>\n");
    draw_cells(file, &map);
    draw_names(file, &map, axes, true);
    draw_names(file, &map, axes, false);
    draw_key(file, &map);
    fprintf(file,
            "<text x='%d' y='%d' text-anchor='middle'>%s</text><text "
            "transform='translate(%d %d) rotate(-90)' text-anchor='middle'>%s</text></svg>\n",
            LEFT + map.columns.pixels / 2, height - 12, axes->columns, axes->labels ? 16 : 66,
            TOP + map.rows.pixels / 2, axes->rows);
    free(map.value);
}
