#include "formats/write/plot.h"

#include "formats/write/output.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 720, HEIGHT = 320, LEFT = 76, RIGHT = 550, TOP = 34, BOTTOM = 272 };
enum { LEGEND_BYTES = 21 };

/* Distinct for the colour-blind too. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#222222", "#999999"};

void gc_points_add(struct gc_points *points, double x, double y)
{
    points->at = gc_grow(points->at, points->n, sizeof *points->at);
    points->at[points->n++] = (struct gc_point){x, y};
}

void gc_points_append(struct gc_points *points, const struct gc_points *more, double scale)
{
    for (size_t k = 0; k < more->n; k++)
        gc_points_add(points, more->at[k].x, scale * more->at[k].y);
}

void gc_points_clear(struct gc_points *points)
{
    free(points->at);
    *points = (struct gc_points){0};
}

struct gc_points *gc_plot_add(struct gc_plot *plot, const char *label, enum gc_stroke stroke,
                              int colour)
{
    plot->series = gc_grow(plot->series, plot->count, sizeof *plot->series);
    plot->series[plot->count] =
        (struct gc_series){label ? gc_copy_text(label) : NULL, stroke, colour};
    return &plot->series[plot->count++].points;
}

void gc_plot_clear(struct gc_plot *plot)
{
    for (size_t s = 0; s < plot->count; s++) {
        free(plot->series[s].label);
        gc_points_clear(&plot->series[s].points);
    }
    free(plot->series);
    *plot = (struct gc_plot){0};
}

/* Maps [low, high], in logarithms if the axis is logarithmic, to the pixels [from, to]. */
struct scale {
    struct gc_axis axis;
    double from, to, low, high, tick;
};

static double position(const struct scale *scale, double value)
{
    return scale->axis.logarithmic ? log10(value) : value;
}

static double pixel(const struct scale *scale, double at)
{
    return scale->from + (scale->to - scale->from) * (at - scale->low) / (scale->high - scale->low);
}

static void pad_and_divide(struct scale *scale)
{
    if (scale->low > scale->high)
        scale->low = scale->high = 0;
    if (scale->axis.logarithmic && scale->high - scale->low < 1.4) { /* too short for two ticks */
        scale->axis.logarithmic = false;
        scale->low = pow(10, scale->low);
        scale->high = pow(10, scale->high);
    }
    double size = fmax(fabs(scale->low), fabs(scale->high)), span = scale->high - scale->low;
    double pad = span > 1e-4 * size && span > 1e-290 ? 0.03 * span : size > 1e-290 ? size / 10 : 1;
    if (scale->axis.counting)
        pad = fmax(0.03 * span, (1.1 - span) / 2);
    scale->low -= pad;
    scale->high += pad;
    double rough = (scale->high - scale->low) / 8, unit = pow(10, floor(log10(rough)));
    scale->tick = unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : 2);
    if (scale->axis.logarithmic || scale->axis.counting)
        scale->tick = fmax(scale->tick, 1);
}

static void fit(struct scale *x, struct scale *y, const struct gc_plot *plot)
{
    *x = (struct scale){plot->x, LEFT, RIGHT, INFINITY, -INFINITY};
    *y = (struct scale){plot->y, BOTTOM, TOP, INFINITY, -INFINITY};
    for (size_t s = 0; s < plot->count; s++) {
        const struct gc_points *points = &plot->series[s].points;
        for (size_t k = 0; k < points->n; k++) {
            double across = position(x, points->at[k].x), up = position(y, points->at[k].y);
            if (!isfinite(across + up))
                continue;
            x->low = fmin(x->low, across);
            x->high = fmax(x->high, across);
            y->low = fmin(y->low, up);
            y->high = fmax(y->high, up);
        }
    }
    pad_and_divide(x);
    pad_and_divide(y);
}

static void draw_axis(FILE *file, const struct scale *scale, bool upright)
{
    double first = ceil(scale->low / scale->tick);
    for (int k = 0; k < 20 && (first + k) * scale->tick <= scale->high; k++) {
        double value = (first + k) * scale->tick, at = pixel(scale, value);
        if (upright)
            fprintf(file,
                    "<path d='M%d %.1fH%d' stroke='#e4e4e4'/><text x='%d' y='%.1f' "
                    "text-anchor='end'>",
                    LEFT, at, RIGHT, LEFT - 6, at + 4);
        else
            fprintf(file,
                    "<path d='M%.1f %dV%d' stroke='#e4e4e4'/><text x='%.1f' y='%d' "
                    "text-anchor='middle'>",
                    at, TOP, BOTTOM, at, BOTTOM + 16);
        if (scale->axis.logarithmic && fabs(value) > 2)
            fprintf(file, "10<tspan dy='-5' font-size='9'>%.0f</tspan></text>\n", value);
        else
            fprintf(file, "%g</text>\n", scale->axis.logarithmic ? pow(10, value) : value);
    }
    if (upright)
        fprintf(file, "<text transform='translate(16 %d) rotate(-90)'", (TOP + BOTTOM) / 2);
    else
        fprintf(file, "<text x='%d' y='%d'", (LEFT + RIGHT) / 2, BOTTOM + 36);
    gc_markup(file, " text-anchor='middle'>", scale->axis.label, "</text>\n");
}

static void open_path(FILE *file, const struct gc_series *series)
{
    static const char *const styles[] = {[GC_LINE] = "stroke-width='1.4' stroke-linejoin='round'",
                                         [GC_DASHED] = "stroke-width='1.8' stroke-dasharray='6 4'",
                                         [GC_DOTS] = "stroke-width='5' stroke-linecap='round'",
                                         [GC_CROSSES] = "stroke-width='1.1'",
                                         [GC_BOLD_DOTS] =
                                             "stroke-width='10' stroke-linecap='round'",
                                         [GC_BOLD_CROSSES] = "stroke-width='2.5'"};
    fprintf(file, "<path fill='none' stroke='%s' %s d='", colours[series->colour],
            styles[series->stroke]);
}

static void draw_mark(FILE *file, enum gc_stroke stroke, double x, double y)
{
    int size = stroke == GC_BOLD_CROSSES ? 10 : 5;
    if (stroke == GC_DOTS || stroke == GC_BOLD_DOTS)
        fprintf(file, "M%.1f %.1fh0", x, y);
    else
        fprintf(file, "M%.1f %.1fl%d %dm0-%dl-%d %d", x - size / 2.0, y - size / 2.0, size, size,
                size, size, size);
}

/* A mark is skipped where another lies within a few pixels, and a vertex within one. */
static void draw_series(FILE *file, const struct gc_series *series, const struct scale *x,
                        const struct scale *y)
{
    bool marks = series->stroke >= GC_DOTS;
    int cell = series->points.n > 2000 ? 4 : 2;
    GC_FREED bool *taken = gc_allocate(marks ? WIDTH * HEIGHT : 1, sizeof *taken);
    struct gc_point last = {NAN, NAN};
    open_path(file, series);
    for (size_t k = 0; k < series->points.n; k++) {
        struct gc_point at = {pixel(x, position(x, series->points.at[k].x)),
                              pixel(y, position(y, series->points.at[k].y))};
        if (!(at.x >= LEFT && at.x <= RIGHT && at.y >= TOP && at.y <= BOTTOM))
            continue;
        if (marks) {
            bool *place = &taken[(int)at.y / cell * WIDTH + (int)at.x / cell];
            if (!*place)
                draw_mark(file, series->stroke, at.x, at.y);
            *place = true;
        } else if (!(hypot(at.x - last.x, at.y - last.y) < 1.5) || k + 1 == series->points.n) {
            fprintf(file, "%c%.1f %.1f", isnan(last.x) ? 'M' : ' ', at.x, at.y);
            last = at;
        }
    }
    fputs("'/>\n", file);
}

static void draw_legend_entry(FILE *file, const struct gc_series *series, int y)
{
    open_path(file, series);
    if (series->stroke >= GC_DOTS)
        draw_mark(file, series->stroke, RIGHT + 20, y);
    else
        fprintf(file, "M%d %dh20", RIGHT + 10, y);
    fprintf(file, "'/><text x='%d' y='%d'>", RIGHT + 36, y + 4);
    gc_markup_short(file, series->label, LEGEND_BYTES, "</text>\n");
}

static void draw_plot(FILE *file, const struct gc_plot *plot)
{
    struct scale x, y;
    fit(&x, &y, plot);
    fprintf(file, "<text x='%d' y='22' font-size='14' font-weight='bold'>", LEFT);
    gc_markup(file, "", plot->title, "</text>\n");
    draw_axis(file, &x, false);
    draw_axis(file, &y, true);
    fprintf(file, "<path d='M%d %dH%dV%dH%dz' fill='none' stroke='#777'/>\n", LEFT, TOP, RIGHT,
            BOTTOM, LEFT);
    int row = 0;
    for (size_t s = 0; s < plot->count; s++) {
        draw_series(file, &plot->series[s], &x, &y);
        if (plot->series[s].label)
            draw_legend_entry(file, &plot->series[s], TOP + 8 + 18 * row++);
    }
}

void gc_svg_open(FILE *file, int width, int height, const char *title)
{
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%d' height='%d' "
            "role='img' font-family='sans-serif' font-size='12' fill='#222'",
            width, height, width, height);
    gc_markup(file, " aria-label='", title, "'>\n<rect width='100%' height='100%' fill='#fff'/>\n");
}

void gc_plots_write(FILE *file, const struct gc_plot *plots, size_t count)
{
    gc_svg_open(file, WIDTH, HEIGHT * (int)count, plots[0].title);
    for (size_t p = 0; p < count; p++) {
        fprintf(file, "<g transform='translate(0 %zu)'>\n", p * HEIGHT);
        draw_plot(file, &plots[p]);
        fputs("</g>\n", file);
    }
    fputs("</svg>\n", file);
}

bool gc_figure_save(const struct gc_figure *figure, const char *path, struct gc_reason *why)
{
    struct gc_output out;
    if (!gc_output_open(&out, path, why))
        return false;
    gc_plots_write(out.file, figure->plot, figure->count);
    return gc_output_close(&out, true, why);
}

void gc_figure_clear(struct gc_figure *figure)
{
    while (figure->count > 0)
        gc_plot_clear(&figure->plot[--figure->count]);
}
