/* Runs matio in a child process, and trusts nothing that comes back. */
#include "formats/read/arrays/mat.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { VERSION_5 = 0x100, VERSION_7_3 = 0x200 };

/* The header of 128 bytes ends with the version and a mark of the byte order. */
static size_t version_of(struct gc_span bytes)
{
    if (bytes.length < 128 ||
        (memcmp(bytes.at + 126, "IM", 2) != 0 && memcmp(bytes.at + 126, "MI", 2) != 0))
        return 0;
    return gc_unpack(bytes.at + 124, 2, bytes.at[126] == 'M');
}

bool gc_is_mat(struct gc_span bytes)
{
    return version_of(bytes) == VERSION_5 || version_of(bytes) == VERSION_7_3;
}

/* A damaged file may make the libraries crash, print, take all memory or run for ever. */
static void confine(size_t length)
{
    rlim_t seconds = 10 + length / 100000;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    FILE *usage = fopen("/proc/self/statm", "r");
    char pages[32];
    if (usage && fgets(pages, sizeof pages, usage)) {
        rlim_t bytes = strtoul(pages, NULL, 10) * (rlim_t)getpagesize() + 3 * GC_MAX_BYTES;
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    }
    if (usage)
        fclose(usage);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
}

static bool ask_child(struct gc_bytes *answer, struct gc_reading *reading, const char *path,
                      size_t length, size_t variables)
{
    int ends[2], status = 0;
    if (pipe(ends) != 0)
        return gc_fail(reading->why, "cannot start the MAT reader: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        FILE *out = fdopen(fcntl(ends[1], F_DUPFD, STDERR_FILENO + 1), "w");
        confine(length);
        if (out)
            gc_mat_answer(out, reading, path, variables);
        _exit(!out || fclose(out) != 0);
    }
    bool ok =
        child > 0 || gc_fail(reading->why, "cannot start the MAT reader: %s", strerror(errno));
    close(ends[1]);
    ok = ok && gc_read_all(answer, ends[0], reading->why);
    close(ends[0]);
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return ok &&
           (status == 0 || gc_fail(reading->why, "the MAT file is corrupt: matio failed on it"));
}

static struct gc_tensor part_of(const char *data, size_t bytes, enum gc_element element,
                                size_t size)
{
    struct gc_tensor part = gc_tensor(element, size);
    part.data = data;
    part.big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    part.count = size ? bytes / size : 0;
    return part;
}

static bool read_parts(struct gc_reading *reading, const struct gc_mat_reply *reply,
                       const char *data)
{
    const size_t *bytes = reply->bytes;
    struct gc_tensor values = part_of(data, bytes[0], (enum gc_element)reply->element, reply->size);
    if (reply->parts == 1) {
        values.count = 1;
        values.column_major = true;
        gc_tensor_add_axis(&values, reply->rows);
        gc_tensor_add_axis(&values, reply->columns);
        return gc_read_tensor(reading, &values, bytes[0]);
    }
    if (bytes[0] == 0)
        values = part_of(data, 0, GC_FLOAT, 8); /* matio gives no type to no values */
    struct gc_tensor starts = part_of(data + bytes[0], bytes[1], GC_UNSIGNED, 4);
    struct gc_tensor indices = part_of(data + bytes[0] + bytes[1], bytes[2], GC_UNSIGNED, 4);
    struct gc_sparse sparse = {reading, reply->rows, reply->columns, values};
    return gc_sparse_finish(&sparse,
                            gc_check_shape(reading, reply->rows, reply->columns) &&
                                gc_tensor_check(&values, bytes[0], reading->why) &&
                                gc_sparse_add_compressed(&sparse, &starts, &indices, true, 1, 1));
}

static bool read_answer(struct gc_reading *reading, struct gc_bytes answer)
{
    struct gc_mat_reply reply = {0};
    if (answer.length >= sizeof reply)
        memcpy(&reply, answer.at, sizeof reply);
    if ((reply.bytes[0] | reply.bytes[1] | reply.bytes[2]) >= 2 * GC_MAX_BYTES ||
        sizeof reply + reply.bytes[0] + reply.bytes[1] + reply.bytes[2] != answer.length ||
        reply.element > GC_BOOLEAN)
        return gc_fail(reading->why, "the MAT file is corrupt: matio failed on it");
    reply.text.text[sizeof reply.text.text - 1] = '\0';
    if (reply.parts == 0)
        return gc_fail(reading->why, "%s", reply.text.text);
    gc_note(reading, "array %.100s", reply.text.text);
    return read_parts(reading, &reply, answer.at + sizeof reply) ||
           gc_member_failed(&(struct gc_member){reply.text.text}, reading->why);
}

/* matio takes only the name of a regular file. */
static bool write_copy(char **path, struct gc_span bytes, struct gc_reason *why)
{
    const char *folder = getenv("TMPDIR");
    if (asprintf(path, "%s/gammacert-XXXXXX", folder && *folder ? folder : "/tmp") < 0)
        gc_exhausted();
    FILE *file = fdopen(mkstemp(*path), "w");
    bool ok = file && fwrite(bytes.at, 1, bytes.length, file) == bytes.length;
    ok = file && fclose(file) == 0 && ok;
    return ok || gc_fail(why, "cannot write the temporary copy %s: %s", *path, strerror(errno));
}

bool gc_read_mat(struct gc_reading *reading, struct gc_span bytes, const char *path)
{
    bool hdf5 = version_of(bytes) == VERSION_7_3;
    struct gc_bytes answer = {0};
    size_t variables = 0;
    char *copy = NULL;
    reading->kind = hdf5 ? "MAT version 7.3" : "MAT version 5";
    reading->used_key = true;
    bool ok = (hdf5 || gc_mat_check(&variables, bytes, reading->why)) &&
              (path || write_copy(&copy, bytes, reading->why)) &&
              ask_child(&answer, reading, path ? path : copy, bytes.length, variables);
    if (copy)
        unlink(copy);
    ok = ok && read_answer(reading, answer);
    free(copy);
    free(answer.at);
    return ok;
}
