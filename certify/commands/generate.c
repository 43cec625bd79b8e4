#include "certify/commands/command.h"

#include "certify/generate/generate.h"
#include "formats/write/market.h"

#include <stdlib.h>
#include <string.h>

enum { NEURONS, P, RADIUS, SEED, GRID, BORDER, FORMAT, OPTION_COUNT };

static const struct gc_option options[] = {
    [NEURONS] = {"neurons", "N", "the size of a small-world or random network"},
    [P] = {"p", "P", "the probability of each shortcut; for random, of each weight (default 1)"},
    [RADIUS] = {"radius", "R", "about the spectral radius of a random network; default 0.5"},
    [SEED] = {"seed", "S", "the same seed gives the same network everywhere; default 1"},
    [GRID] = {"grid", "RxC", "the rows and columns of cells; one number for a square"},
    [BORDER] = {"border", "NAME", "zero (default), periodic or zero-flux"},
    [FORMAT] = {"format", "WORDS", "settle an ambiguous table: header, no-labels, ..."},
    {0},
};

/* The comment says how the matrix was made. */
struct product {
    struct gc_matrix W;
    struct gc_reason comment;
};

static bool make_small_world(struct product *out, const struct gc_call *call, struct gc_reason *why)
{
    size_t n = 0, seed;
    double p = 0;
    if (!gc_parse_whole(&n, "neurons", call->own[NEURONS], 5, GC_MAX_NEURONS, why) ||
        !gc_parse_probability(&p, "p", call->own[P], why) ||
        !gc_parse_seed(&seed, call->own[SEED], why))
        return false;
    gc_say(&out->comment, "small-world network: p = %.15g, seed %zu", p, seed);
    return gc_generate_small_world(&out->W, n, p, seed, why);
}

static bool make_random(struct product *out, const struct gc_call *call, struct gc_reason *why)
{
    size_t n = 0, seed;
    double p = 1, radius = 0.5;
    if (!gc_parse_whole(&n, "neurons", call->own[NEURONS], 1, GC_MAX_NEURONS, why) ||
        !gc_parse_probability(&p, "p", call->own[P], why) ||
        !gc_parse_seed(&seed, call->own[SEED], why) ||
        !gc_parse_positive(&radius, "radius", call->own[RADIUS], why))
        return false;
    gc_say(&out->comment, "random network: p = %.15g, radius %.15g, seed %zu", p, radius, seed);
    return gc_generate_random(&out->W, n, p, radius, seed, why);
}

static bool read_table(struct gc_array *out, const struct gc_call *call, size_t operand,
                       struct gc_reason *why)
{
    struct gc_read_options how = {.format = call->own[FORMAT], .rectangular = true};
    if (!gc_read_matrix(out, call->operands[operand], &how, why))
        return false;
    fprintf(stderr, "read: %s\n", out->description);
    return true;
}

static bool parse_grid(size_t *rows, size_t *columns, const char *text, struct gc_reason *why)
{
    GC_FREED char *copy = gc_copy_text(text);
    char *rest = copy, *first = strsep(&rest, "xX,");
    bool ok = gc_parse_whole(rows, "grid", first, 1, GC_MAX_NEURONS, why) &&
              gc_parse_whole(columns, "grid", rest ? rest : first, 1, GC_MAX_NEURONS, why);
    return ok || gc_fail(why, "--grid needs rows and columns, such as 32x48, not '%s'", text);
}

static bool make_cellular(struct product *out, const struct gc_call *call, struct gc_reason *why)
{
    static const char *const borders[] = {"zero", "periodic", "zero-flux", NULL};
    int border = gc_choose(borders, call->own[BORDER], "border", why);
    size_t rows = 0, columns = 0;
    GC_SCOPED(gc_array) template = {0};
    if (border < 0 || !parse_grid(&rows, &columns, call->own[GRID], why) ||
        !read_table(&template, call, 1, why))
        return false;
    gc_say(&out->comment, "cellular network: %zu x %zu cells, row by row; %s border", rows, columns,
           borders[border]);
    return gc_generate_cellular(&out->W, &template.matrix, rows, columns, border, why);
}

static bool make_bam(struct product *out, const struct gc_call *call, struct gc_reason *why)
{
    GC_SCOPED(gc_array) A = {0}, B = {0};
    bool both = call->operand_count > 2;
    if (!read_table(&A, call, 1, why) || (both && !read_table(&B, call, 2, why)))
        return false;
    if (!both)
        gc_matrix_transpose(&B.matrix, &A.matrix);
    gc_say(&out->comment, "bidirectional associative memory: layers of %zu and %zu neurons",
           A.matrix.rows, A.matrix.columns);
    return gc_generate_bam(&out->W, &A.matrix, &B.matrix, why);
}

static const char *const kind_names[] = {"small-world", "random", "cnn", "bam", NULL};
static const struct {
    const char *usage;
    size_t least_matrices, most_matrices;
    unsigned needed, optional;
    bool (*make)(struct product *out, const struct gc_call *call, struct gc_reason *why);
} kinds[] = {
    {"--neurons N --p P", 0, 0, GC_BIT(NEURONS) | GC_BIT(P), GC_BIT(SEED), make_small_world},
    {"--neurons N", 0, 0, GC_BIT(NEURONS), GC_BIT(P) | GC_BIT(RADIUS) | GC_BIT(SEED), make_random},
    {"TEMPLATE --grid RxC", 1, 1, GC_BIT(GRID), GC_BIT(BORDER) | GC_BIT(FORMAT), make_cellular},
    {"A [B]", 1, 2, 0, GC_BIT(FORMAT), make_bam},
};

static bool check_usage(const struct gc_call *call, int kind, struct gc_reason *why)
{
    size_t matrices = call->operand_count - 1;
    bool complete = matrices >= kinds[kind].least_matrices && matrices <= kinds[kind].most_matrices;
    for (int k = 0; k < OPTION_COUNT; k++) {
        if (call->own[k] && !((kinds[kind].needed | kinds[kind].optional) & GC_BIT(k)))
            return gc_fail(why, "--%s has no meaning for generate %s", options[k].name,
                           kind_names[kind]);
        complete = complete && (call->own[k] || !(kinds[kind].needed & GC_BIT(k)));
    }
    return complete || gc_fail(why, "usage: gammacert generate %s %s [options]", kind_names[kind],
                               kinds[kind].usage);
}

static int run(struct gc_call *call)
{
    struct product product = {0};
    struct gc_reason why;
    int kind = gc_choose(kind_names, call->operands[0], "kind of network", &why);
    bool ok = kind >= 0 && check_usage(call, kind, &why) &&
              kinds[kind].make(&product, call, &why) &&
              gc_market_save(&product.W, product.comment.text, call->output, &why);
    gc_matrix_clear(&product.W);
    return ok ? EXIT_SUCCESS : gc_report_error(call, why.text);
}

const struct gc_command gc_generate_command = {
    "generate",
    "KIND [MATRIX...]",
    "make a small-world, random, cellular or two-layer network",
    "Writes weights as a Matrix Market file, exactly. The kinds are:\n"
    "  small-world    a ring of four neighbours with shortcuts; symmetric weights in (0, 1)\n"
    "  random         independent weights of either sign, dense or sparse\n"
    "  cnn TEMPLATE   a cellular network. The template has odd sizes and lies on the grid as it "
    "is\n"
    "                 written: the entry right of its centre weighs the right-hand neighbour.\n"
    "  bam A [B]      a bidirectional associative memory [0, A; B, 0]; B defaults to A transposed\n"
    "A MATRIX is a file, or the numbers themselves in brackets.\n",
    "  gammacert generate small-world --neurons 1000 --p 0.002 --seed 7 -o ring.mtx\n"
    "  gammacert generate random --neurons 200 --radius 0.6 | gammacert certify -\n"
    "  gammacert generate cnn '[0 0.1 0; 0.1 0.5 0.1; 0 0.1 0]' --grid 64x64 --border periodic\n"
    "  gammacert generate bam forward.csv backward.csv -o memory.mtx\n",
    1,
    3,
    GC_OUTPUT_OPTION,
    options,
    run,
};
