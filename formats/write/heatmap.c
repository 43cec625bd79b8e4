#include "formats/write/plot.h"

#include "formats/real.h"

#include <math.h>
#include <stdlib.h>

enum { NAMED_ROWS = 24, LEVELS = 6, LEFT = 130, TOP = 34, NUMBERED_ROWS = 7 };

struct map {
    size_t n, cells;
    int side;      /* in pixels */
    double *value; /* of each cell: the total size of its entries, with the sign of their sum */
    double largest;
};

static void gather(struct map *map, const struct gc_matrix *A)
{
    size_t n = A->rows, bin = (n - 1) / GC_MOST_CELLS + 1, cells = (n - 1) / bin + 1;
    GC_FREED double *sum = gc_allocate(cells * cells, sizeof *sum);
    *map = (struct map){n, cells, n < 5 ? 200 : 320, gc_allocate(cells * cells, sizeof *sum)};
    for (size_t i = 0; i < n; i++) {
        for (size_t k = A->start[i]; k < A->start[i + 1]; k++) {
            double value = fmax(fmin(gc_number_to_double(&A->value[k], 0), 1e299), -1e299);
            size_t c = i / bin * cells + A->index[k] / bin;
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
    double size = (double)map->side / map->cells;
    fprintf(file, "<g transform='translate(%d %g) scale(%g)' shape-rendering='crispEdges'>\n", LEFT,
            TOP + size / 2, size);
    for (int level = -LEVELS; level <= LEVELS; level++) {
        fprintf(file, "<path stroke='#%06x' d='", colour_of(level));
        for (size_t c = 0; level != 0 && c < map->cells * map->cells; c++) {
            if (level_of(map, map->value[c]) == level)
                fprintf(file, "M%zu %zuh1", c % map->cells, c / map->cells);
        }
        fputs("'/>\n", file);
    }
    fprintf(file, "</g><path d='M%d %dh%dv%dh-%dz' fill='none' stroke='#777'/>\n", LEFT, TOP,
            map->side, map->side, map->side);
    for (size_t c = 0; map->n <= NUMBERED_ROWS && c < map->n * map->n; c++) {
        size_t row = c / map->n, column = c % map->n;
        fprintf(
            file,
            "<text x='%.0f' y='%.0f' font-size='11' text-anchor='middle' fill='%s'>%.3g</text>\n",
            LEFT + size * (column + 0.5), TOP + size * (row + 0.5) + 4,
            abs(level_of(map, map->value[c])) >= LEVELS - 1 ? "#fff" : "#222", map->value[c]);
    }
}

static void draw_names(FILE *file, const struct map *map, const uint32_t *members,
                       char *const *labels)
{
    size_t count = map->n <= NAMED_ROWS ? map->n : 5;
    for (size_t p = 0; p < count; p++) {
        size_t k = count == map->n ? p : p * (map->n - 1) / (count - 1);
        size_t neuron = members ? members[k] : k;
        double at = map->side * (k + 0.5) / map->n;
        struct gc_reason name = gc_words("%zu", neuron + 1);
        const char *text = labels ? labels[neuron] : name.text;
        fprintf(file, "<text x='%d' y='%.0f' font-size='11' text-anchor='end'>", LEFT - 5,
                TOP + at + 4);
        gc_markup_short(file, text, 14, "</text>\n");
        if (labels || count > 12)
            fprintf(file,
                    "<text transform='translate(%.0f %d) rotate(-60)' font-size='11' "
                    "text-anchor='end'>",
                    LEFT + at + 4, TOP + map->side + 9);
        else
            fprintf(file, "<text x='%.0f' y='%d' font-size='11' text-anchor='middle'>", LEFT + at,
                    TOP + map->side + 15);
        gc_markup_short(file, text, 9, "</text>\n");
    }
}

static void draw_key(FILE *file, const struct map *map)
{
    int x = LEFT + map->side + 30;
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
                      const uint32_t *members, char *const *labels)
{
    struct map map;
    gather(&map, A);
    int height = TOP + map.side + (labels ? 90 : 56);
    gc_svg_open(file, 720, height, title);
    gc_markup(file, "<text x='76' y='22' font-size='14' font-weight='bold'>", title, "</text>\n");
    draw_cells(file, &map);
    draw_names(file, &map, members, labels);
    draw_key(file, &map);
    fprintf(
        file,
        "<text x='%d' y='%d' text-anchor='middle'>from neuron</text><text "
        "transform='translate(%d %d) rotate(-90)' text-anchor='middle'>to neuron</text></svg>\n",
        LEFT + map.side / 2, height - 12, labels ? 16 : 66, TOP + map.side / 2);
    free(map.value);
}
