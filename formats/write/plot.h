/* Plots and heat maps as SVG, for a file of their own or inside a page. */
#ifndef GC_WRITE_PLOT_H
#define GC_WRITE_PLOT_H

#include "formats/write/markup.h"

struct gc_points {
    size_t n;
    struct gc_point {
        double x, y;
    } * at;
};

void gc_points_add(struct gc_points *points, double x, double y);
/* Appends copies, with y multiplied by `scale`. */
void gc_points_append(struct gc_points *points, const struct gc_points *more, double scale);
void gc_points_clear(struct gc_points *points);

enum gc_stroke { GC_LINE, GC_DASHED, GC_DOTS, GC_CROSSES, GC_BOLD_DOTS, GC_BOLD_CROSSES };
enum { GC_BLUE, GC_RED, GC_GREEN, GC_PURPLE, GC_ORANGE, GC_SKY, GC_BLACK, GC_GREY };

struct gc_axis {
    const char *label;
    bool logarithmic;
    bool counting; /* its ticks are whole numbers */
};

struct gc_plot {
    const char *title;
    struct gc_axis x, y;
    size_t count;
    struct gc_series {
        char *label; /* in the legend; or NULL */
        enum gc_stroke stroke;
        int colour;
        struct gc_points points; /* those that an axis cannot show are left out */
    } * series;
};

/* A new series, whose points are valid until the next one is added. */
struct gc_points *gc_plot_add(struct gc_plot *plot, const char *label, enum gc_stroke stroke,
                              int colour);
void gc_plot_clear(struct gc_plot *plot);

/* One svg element, with the plots below each other. Its size does not grow with crowded points. */
void gc_plots_write(FILE *file, const struct gc_plot *plots, size_t count);

struct gc_figure {
    size_t count;
    struct gc_plot plot[6];
};

bool gc_figure_save(const struct gc_figure *figure, const char *path, struct gc_reason *why);
void gc_figure_clear(struct gc_figure *figure);

/* Begins an svg element of that size, on white. */
void gc_svg_open(FILE *file, int width, int height, const char *title);

/* heatmap.c: a matrix as a picture of bounded size. */
enum { GC_MOST_CELLS = 80 }; /* on a side; beyond that, a cell stands for many entries */

struct gc_heatmap_axes {
    const char *rows, *columns;
    const uint32_t *members; /* row and column k are neuron members[k]; or NULL for neuron k */
    char *const *labels;     /* by neuron; or NULL */
};

void gc_heatmap_write(FILE *file, const char *title, const struct gc_matrix *A,
                      const struct gc_heatmap_axes *axes);

#endif
