/* --help, from the commands' own descriptions. */
#include "certify/commands/command.h"

#include <string.h>

enum { INDENT = 24, WIDTH = 96 };

static const char exit_codes[] =
    "Exit codes: 0 proved, 1 refuted, 2 error, 3 undecided, 4 rejected. Only from `decide` does\n"
    "refuted mean unstable. Commands that give no verdict exit 0 or 2.\n";

void gc_print_overview(FILE *file, const struct gc_command *const *commands)
{
    fputs("Usage: gammacert COMMAND [arguments]\n"
          "Proves recurrent neural networks stable or not stable, exactly.\n\n"
          "Commands:\n",
          file);
    for (; *commands; commands++)
        fprintf(file, "  %-12s%s\n", (*commands)->name, (*commands)->summary);
    fprintf(file,
            "\n`gammacert COMMAND --help` lists its options; `gammacert --version` names the "
            "release.\n\n"
            "Examples:\n"
            "  gammacert decide weights.csv --activation tanh -o net.cert\n"
            "  gammacert decide model.pt --input 0\n"
            "  gammacert verify net.cert weights.csv --activation tanh\n"
            "  gammacert check weights.csv --gamma 1,4,4\n\n%s",
            exit_codes);
}

static void print_option(const struct gc_option *option)
{
    int column = printf("  --%s %s", option->name, option->value ? option->value : "");
    for (const char *word = option->help; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (column + length >= WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < INDENT ? INDENT - column : 1, "", length, word);
        word += length;
    }
    putchar('\n');
}

void gc_print_help(const struct gc_command *command)
{
    printf("Usage: gammacert %s %s [options]\n%s\nOptions:\n", command->name, command->operands,
           command->details);
    for (size_t k = 0; gc_option_at(command, k); k++)
        print_option(gc_option_at(command, k));
    if (command->groups & GC_NETWORK_OPTIONS)
        puts("\nWEIGHTS is a table, edge list, .mtx, .npy, .npz, .mat or safetensors file; a "
             "PyTorch, Keras,\nHDF5, ONNX or JSON model; a network file; or - for standard input.\n"
             "A VECTOR is one number for all neurons, a comma-separated list, or a file.");
    printf("\nExamples:\n%s\n%s", command->examples, exit_codes);
}
