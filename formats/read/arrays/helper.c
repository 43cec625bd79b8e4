/*
 * Starts a helper program and listens to it. A damaged file may crash the helper or derail it, so
 * what it sends is checked like a file. Nothing here forks, or depends on how signals are handled.
 */
#include "formats/read/arrays/helper.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Tries beside the running program, in libexec, and on PATH. Returns 0 or an errno. */
static int spawn(struct gc_helper *helper, int socket, char *const *arguments)
{
    posix_spawn_file_actions_t files;
    if (posix_spawn_file_actions_init(&files) ||
        posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO) ||
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO))
        gc_exhausted();
    GC_FREED char *self = realpath("/proc/self/exe", NULL);
    if (!self)                                                     /* a chroot may have no /proc */
        self = realpath((const char *)getauxval(AT_EXECFN), NULL); // NOLINT(*-int-to-ptr)
    const char *folders[] = {self ? dirname(self) : GC_LIBEXEC, GC_LIBEXEC};
    int error = ENOENT;
    for (size_t k = 0; error == ENOENT && k < GC_COUNT(folders); k++) {
        GC_FREED char *path = gc_printed("%s/%s", folders[k], helper->program);
        if (access(path, X_OK) == 0)
            error = posix_spawn(&helper->process, path, &files, NULL, arguments, environ);
    }
    if (error == ENOENT)
        error = posix_spawnp(&helper->process, helper->program, &files, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

static bool start(struct gc_helper *helper, size_t length, char *path)
{
    struct gc_reason digits = gc_words("%zu", length);
    int ends[2];
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!error) {
        helper->socket = ends[0];
        error =
            spawn(helper, ends[1], (char *[]){(char *)helper->program, digits.text, path, NULL});
        close(ends[1]);
    }
    if (error == ENOMEM)
        gc_exhausted();
    if (error == ENOENT)
        return gc_fail(helper->reading->why,
                       "this format needs the helper program %s, which is not beside this "
                       "program, in %s or on PATH",
                       helper->program, GC_LIBEXEC);
    return !error || gc_fail(helper->reading->why, "cannot start the helper program %s: %s",
                             helper->program, strerror(error));
}

/* Ends the helper. Returns its status, or 0 where SIGCHLD is ignored. */
static int hang_up(struct gc_helper *helper)
{
    int status = 0;
    shutdown(helper->socket, SHUT_RDWR); /* close would not do, if the caller has forked since */
    while (helper->process > 0 && waitpid(helper->process, &status, 0) < 0 && errno == EINTR)
        continue;
    helper->process = 0;
    return status;
}

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

/* Under the user's cap on memory, the helper exits as undecided, or its loader with 127. */
static bool broke_off(struct gc_helper *helper, const char *how)
{
    int status = hang_up(helper), code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    if ((code == gc_verdict_exit_code(GC_UNDECIDED) || code == 127) &&
        (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA)))
        gc_exhausted();
    return gc_fail(helper->reading->why, "the helper program %s %s", helper->program, how);
}

static bool crashed(struct gc_helper *helper)
{
    return broke_off(helper, "crashed or was stopped; the file is probably corrupt");
}

static bool transfer(struct gc_helper *helper, bool sending, char *data, size_t length)
{
    while (length > 0) {
        ssize_t done = sending ? send(helper->socket, data, length, MSG_NOSIGNAL)
                               : recv(helper->socket, data, length, MSG_WAITALL);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        data += done;
        length -= (size_t)done;
    }
    return true;
}

static bool is_consistent(const struct gc_tensor *tensor)
{
    struct gc_tensor matrix = gc_tensor(tensor->element, tensor->size);
    gc_tensor_add_axis(&matrix, tensor->rows);
    gc_tensor_add_axis(&matrix, tensor->columns);
    return tensor->element <= GC_BOOLEAN &&
           (tensor->long_axes > 2 || matrix.count == tensor->count);
}

/* Receives a part, whose data is followed by a zero byte, or the end of an answer. */
static bool receive(struct gc_message *out, struct gc_helper *helper)
{
    if (!transfer(helper, false, (char *)out, sizeof *out) || out->kind > GC_FAILED ||
        !is_consistent(&out->tensor))
        return crashed(helper);
    if (out->length > GC_MAX_BYTES - helper->received)
        return gc_fail(helper->reading->why, "the file inflates past the limit of %zu GiB",
                       GC_MAX_BYTES >> 30);
    char *data = gc_allocate(out->length + 1, 1);
    gc_prefer_huge_pages(data, out->length);
    helper->buffers = gc_grow(helper->buffers, helper->buffer_count, sizeof *helper->buffers);
    helper->buffers[helper->buffer_count++] = data;
    helper->received += out->length;
    out->tensor.data = data;
    if (!transfer(helper, false, data, out->length))
        return crashed(helper);
    return out->kind != GC_FAILED || gc_fail(helper->reading->why, "%s", data);
}

static bool take_statement(struct gc_helper *helper, const struct gc_message *message)
{
    struct gc_statement statement;
    if (message->length != sizeof statement || helper->members.n == 0)
        return crashed(helper);
    memcpy(&statement, message->tensor.data, sizeof statement);
    statement.layer[sizeof statement.layer - 1] = '\0';
    statement.activation[sizeof statement.activation - 1] = '\0';
    statement.variant[sizeof statement.variant - 1] = '\0';
    gc_member_state(&helper->members.at[helper->members.n - 1], &statement);
    return true;
}

bool gc_helper_open(struct gc_helper *helper, const char *program, struct gc_reading *reading,
                    struct gc_span bytes, const char *path)
{
    *helper = (struct gc_helper){program, reading, .socket = -1};
    /* To the helper, a path such as /dev/stdin would be another file. */
    GC_FREED char *real = path ? realpath(path, NULL) : NULL;
    if (!start(helper, bytes.length, real))
        return false;
    char greeting[sizeof gc_greeting];
    if (!transfer(helper, false, greeting, sizeof greeting))
        return broke_off(helper, "does not start; run it alone to see why");
    if (memcmp(greeting, gc_greeting, sizeof greeting) != 0)
        return broke_off(helper, "belongs to another release than " GC_VERSION);
    if (!transfer(helper, true, (char *)bytes.at, real ? 0 : bytes.length))
        return crashed(helper);
    for (struct gc_message part; receive(&part, helper);) {
        if (part.kind == GC_DONE) {
            helper->kind = part.tensor.data;
            return true;
        }
        if (part.kind == GC_STATEMENT
                ? !take_statement(helper, &part)
                : !gc_members_add(&helper->members, part.tensor.data, &part.tensor,
                                  helper->members.n, reading->why))
            return false;
    }
    return false;
}

bool gc_helper_load(struct gc_message parts[GC_MAX_PIECES], struct gc_helper *helper,
                    const struct gc_member *member)
{
    struct gc_message part;
    memset(parts, 0, GC_MAX_PIECES * sizeof *parts);
    if (!transfer(helper, true, (char *)&member->place, sizeof member->place))
        return crashed(helper);
    for (size_t k = 0; receive(&part, helper); k++) {
        if (part.kind == GC_DONE)
            return true;
        if (k == GC_MAX_PIECES)
            return crashed(helper);
        parts[k] = part;
    }
    return false;
}

void gc_helper_clear(struct gc_helper *helper)
{
    if (helper->socket >= 0) {
        hang_up(helper);
        close(helper->socket);
    }
    while (helper->buffer_count > 0)
        free(helper->buffers[--helper->buffer_count]);
    free(helper->buffers);
    gc_members_clear(&helper->members);
}
