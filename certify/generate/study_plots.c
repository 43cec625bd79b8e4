/* Li and Chen's three figures, and a closer look at the edge of their stable zone. */
#include "certify/generate/generate.h"

enum { CURVES = 4 };

/* The largest eigenvalue against p for one size, or against the size for one p. */
static void add_curve(struct gc_plot *plot, const struct gc_study *study, bool against_p,
                      size_t fixed, int colour)
{
    struct gc_points samples = {0}, means = {0}, formula = {0};
    struct gc_reason label =
        gc_words("mean, %s = %g", against_p ? "N" : "p", (against_p ? study->n : study->p)[fixed]);
    for (size_t k = 0; k < (against_p ? study->chances : study->sizes); k++) {
        size_t size = against_p ? fixed : k, chance = against_p ? k : fixed;
        double x = against_p ? study->p[k] : study->n[k], sum = 0;
        for (size_t s = 0; s < study->samples; s++) {
            gc_points_add(&samples, x, gc_study_cell(study, size, chance)[s].eigenvalue);
            sum += samples.at[samples.n - 1].y;
        }
        gc_points_add(&means, x, sum / study->samples);
        gc_points_add(&formula, x, gc_study_formula(study->n[size], study->p[chance]));
    }
    bool first = plot->count == 0;
    *gc_plot_add(plot, first ? "single networks" : NULL, GC_DOTS, GC_GREY) = samples;
    *gc_plot_add(plot, first ? "0.5[4 + (N − 5)p]" : NULL, GC_DASHED, GC_BLACK) = formula;
    *gc_plot_add(plot, label.text, GC_LINE, colour) = means;
}

static void plot_eigenvalues(struct gc_plot *plot, const struct gc_study *study, bool against_p)
{
    *plot = (struct gc_plot){
        against_p ? "Largest eigenvalue against p" : "Largest eigenvalue against N",
        {against_p ? "probability p of a shortcut" : "neurons N", .counting = !against_p},
        {"largest eigenvalue"}};
    const double *values = against_p ? study->n : study->p;
    size_t count = against_p ? study->sizes : study->chances, k = 0;
    for (int curve = 0; k < count; curve++, k++) { /* about evenly spread, from first to last */
        double target = values[0] + (values[count - 1] - values[0]) * curve / (CURVES - 1);
        while (count > CURVES && k + 1 < count && values[k] + values[k + 1] < 2 * target)
            k++;
        add_curve(plot, study, against_p, k, curve);
    }
}

static void plot_zone(struct gc_plot *plot, const struct gc_study *study)
{
    static const char *const labels[] = {"all proved stable", "some proved", "all refuted"};
    static const int colours[] = {GC_BLUE, GC_ORANGE, GC_GREY};
    double least = study->p[study->p[0] == 0 && study->chances > 1],
           most = study->p[study->chances - 1];
    *plot = (struct gc_plot){"The stable zone",
                             {"neurons N", .counting = true},
                             {"probability p of a shortcut", most > 30 * least}};
    for (int kind = 0; kind < 3; kind++)
        gc_plot_add(plot, labels[kind], kind == 2 ? GC_CROSSES : GC_DOTS, colours[kind]);
    for (size_t size = 0; size < study->sizes; size++) {
        for (size_t chance = 0; chance < study->chances; chance++) {
            size_t proved = gc_study_count(study, size, chance, GC_PROVED);
            int kind = proved == study->samples ? 0 : proved > 0 ? 1 : 2;
            if (proved > 0 || gc_study_count(study, size, chance, GC_REFUTED) == study->samples)
                gc_points_add(&plot->series[kind].points, study->n[size], study->p[chance]);
        }
    }
    struct gc_points *edge = gc_plot_add(plot, "formula = leak", GC_DASHED, GC_BLACK);
    for (int k = 0; k <= 400; k++) {
        double n = study->n[0] + (study->n[study->sizes - 1] - study->n[0]) * k / 400;
        double p = (2 * study->leak - 4) / (n - 5);
        if (p >= study->p[0] && p <= most)
            gc_points_add(edge, n, p);
    }
}

static void plot_edge(struct gc_plot *plot, const struct gc_study *study)
{
    *plot = (struct gc_plot){"The formula promises stability left of the dashed line",
                             {"0.5[4 + (N − 5)p], up to twice the leak"},
                             {"networks proved stable, %"}};
    struct gc_points *shares = gc_plot_add(plot, "one N and p", GC_DOTS, GC_BLUE);
    for (size_t size = 0; size < study->sizes; size++) {
        for (size_t chance = 0; chance < study->chances; chance++) {
            double formula = gc_study_formula(study->n[size], study->p[chance]);
            if (formula <= 2 * study->leak)
                gc_points_add(shares, formula,
                              100.0 * gc_study_count(study, size, chance, GC_PROVED) /
                                  study->samples);
        }
    }
    struct gc_points *edge = gc_plot_add(plot, "formula = leak", GC_DASHED, GC_BLACK);
    gc_points_add(edge, study->leak, 0);
    gc_points_add(edge, study->leak, 100);
}

struct gc_figure gc_study_figure(const struct gc_study *study)
{
    struct gc_figure figure = {0};
    plot_eigenvalues(&figure.plot[figure.count++], study, true);
    plot_eigenvalues(&figure.plot[figure.count++], study, false);
    plot_zone(&figure.plot[figure.count++], study);
    plot_edge(&figure.plot[figure.count++], study);
    return figure;
}
