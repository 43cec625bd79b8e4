/* A helper program's side of read/arrays/protocol.h. */
#include "formats/helpers/container.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static void lower_limit(int resource, rlim_t value)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur)
        setrlimit(resource, &(struct rlimit){value, value});
}

/* A damaged file may make the libraries crash, take all memory or run for ever. */
static void confine(size_t length)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_IGN); /* a temporary copy past the size limit is then a failed write */
    lower_limit(RLIMIT_CPU, 10 + length / 100000);
    lower_limit(RLIMIT_CORE, 0);
#ifndef GC_SANITIZED /* the address sanitizer reserves terabytes */
    lower_limit(RLIMIT_AS, length + 3 * GC_MAX_BYTES);
#endif
}

static bool get_file(struct gc_span *out, size_t length, const char *path, struct gc_reason *why)
{
    char *bytes = path ? mmap(NULL, length, PROT_READ, MAP_PRIVATE, open(path, O_RDONLY), 0)
                       : gc_allocate(length, 1);
    *out = (struct gc_span){bytes, length};
    if (bytes == MAP_FAILED && errno == ENOMEM)
        gc_exhausted();
    if (bytes == MAP_FAILED || (!path && fread(bytes, 1, length, stdin) != length))
        return gc_fail(why, "the helper program cannot read the file: %s", strerror(errno));
    return true;
}

static void send_message(FILE *out, struct gc_message message, const char *data)
{
    fwrite(&message, sizeof message, 1, out);
    fwrite(data, 1, message.length, out);
}

static void close_answer(FILE *out, bool ok, const char *text)
{
    send_message(out, (struct gc_message){ok ? GC_DONE : GC_FAILED, strlen(text)}, text);
    fflush(out);
}

int main(int count, char **arguments)
{
    FILE *out = count == 2 || count == 3 ? fdopen(STDIN_FILENO, "w") : NULL;
    if (!out || *arguments[1] == '-') {
        fprintf(stderr, "%s: a part of %s, which starts it as needed\n", *arguments, gc_greeting);
        return gc_verdict_exit_code(GC_ERROR);
    }
    size_t length = strtoul(arguments[1], NULL, 10);
    const char *path = arguments[2];
    confine(length);
    fwrite(gc_greeting, sizeof gc_greeting, 1, out);
    fflush(out);

    struct gc_members members = {0};
    struct gc_reason why = {""};
    struct gc_span bytes;
    const char *kind = "";
    bool ok = get_file(&bytes, length, path, &why) &&
              gc_container_list(&members, &kind, bytes, path, &why);
    for (size_t k = 0; ok && k < members.n; k++) {
        const struct gc_member *member = &members.at[k];
        send_message(out, (struct gc_message){GC_PART, strlen(member->name), member->tensor},
                     member->name);
        if (member->statement)
            send_message(out, (struct gc_message){GC_STATEMENT, sizeof *member->statement},
                         (const char *)member->statement);
    }
    close_answer(out, ok, ok ? kind : why.text);

    for (size_t place; ok && fread(&place, sizeof place, 1, stdin) == 1 && place < members.n;) {
        struct gc_message parts[GC_MAX_PIECES] = {0};
        ok = gc_container_load(parts, &members.at[place], &why);
        for (size_t k = 0; ok && k < GC_MAX_PIECES && parts[k].tensor.data; k++)
            send_message(out, parts[k], parts[k].tensor.data);
        close_answer(out, ok, ok ? "" : why.text);
    }
    _exit(0); /* without the libraries' own clearing up */
}
