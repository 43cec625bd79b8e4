/*
 * What passes between the reader and a helper program, over a socket that is the helper's standard
 * input. The helper knows one kind of container, and leaves every choice to the reader.
 *
 * 1. The helper sends its greeting. Its arguments are the length of the file and the path.
 * 2. If no path was given, the reader sends the bytes of the file.
 * 3. The helper answers with one part for each array: its type and shape, and its name as data. A
 *    statement is about the array before it. The data of GC_DONE names the kind of a zip archive.
 * 4. The reader sends the place of an array in that list, as a size_t, and the helper answers with
 *    the array's parts. This repeats until the reader closes the socket.
 *
 * An answer is a run of messages that closes with GC_DONE or GC_FAILED.
 */
#ifndef GC_READ_PROTOCOL_H
#define GC_READ_PROTOCOL_H

#include "formats/read/arrays/binary.h"

static const char gc_greeting[32] = "gammacert " GC_VERSION;

#define GC_TORCH_ARCHIVE "PyTorch"
#define GC_KERAS_ARCHIVE "Keras .keras"

struct gc_message {
    enum { GC_PART, GC_STATEMENT, GC_DONE, GC_FAILED } kind;
    size_t length; /* of the data that follows; for GC_FAILED that is the reason */
    struct gc_tensor tensor;
};

/* A dense array is its values alone. A sparse one has all three, as compressed columns. */
enum { GC_VALUES, GC_COLUMN_STARTS, GC_ROW_INDICES, GC_MAX_PIECES };

#endif
