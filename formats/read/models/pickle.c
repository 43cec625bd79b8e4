/* The stack machine of a pickle, with the opcodes that Python's pickletools describes. */
#include "formats/read/models/pickle.h"

#include "formats/read/arrays/binary.h"

/* An opcode makes at most one value, of about 100 bytes, or three from five bytes or more. */
enum { MAX_STEPS = 4000000, NEWEST_PROTOCOL = 5 };

/* clang-format off */
enum opcode {
    MARK = '(', STOP = '.', POP = '0', POP_MARK = '1', DUP = '2', BINBYTES = 'B',
    SHORT_BINBYTES = 'C', BINFLOAT = 'G', BININT = 'J', BININT1 = 'K', BININT2 = 'M', NONE = 'N',
    BINPERSID = 'Q', REDUCE = 'R', BINSTRING = 'T', SHORT_BINSTRING = 'U', BINUNICODE = 'X',
    EMPTY_LIST = ']', APPEND = 'a', BUILD = 'b', GLOBAL = 'c', APPENDS = 'e', BINGET = 'h',
    LONG_BINGET = 'j', OBJ = 'o', BINPUT = 'q', LONG_BINPUT = 'r', SETITEM = 's', TUPLE = 't',
    SETITEMS = 'u', EMPTY_DICT = '}', EMPTY_TUPLE = ')', INT = 'I',
    PROTO = 0x80, NEWOBJ, EXT1, EXT2, EXT4, TUPLE1, TUPLE2, TUPLE3, NEWTRUE, NEWFALSE, LONG1, LONG4,
    SHORT_BINUNICODE, BINUNICODE8, BINBYTES8, EMPTY_SET, ADDITEMS, FROZENSET, NEWOBJ_EX,
    STACK_GLOBAL, MEMOIZE, FRAME, BYTEARRAY8
};
/* clang-format on */

/* After a fault, the functions below give harmless results, and the machine stops. */
struct machine {
    struct gc_pickle *pickle;
    struct gc_span rest;
    const char *fault;
    struct gc_value **stack, **memo;
    size_t height, room, memo_length;
    struct gc_indices marks; /* heights of the stack */
    struct gc_value spare;
};

static struct gc_value *fault(struct machine *machine, const char *words)
{
    machine->fault = machine->fault ? machine->fault : words;
    return &machine->spare;
}

static struct gc_span take(struct machine *machine, uint64_t length)
{
    if (length > machine->rest.length) {
        fault(machine, "is truncated");
        length = 0;
    }
    struct gc_span taken = {machine->rest.at, length};
    machine->rest = (struct gc_span){taken.at + length, machine->rest.length - length};
    return taken;
}

static uint64_t take_unsigned(struct machine *machine, size_t size)
{
    struct gc_span bytes = take(machine, size);
    return gc_unpack(bytes.at, bytes.length, false);
}

static struct gc_span take_line(struct machine *machine)
{
    const char *end = memchr(machine->rest.at, '\n', machine->rest.length);
    struct gc_span line = take(machine, end ? (size_t)(end - machine->rest.at) : SIZE_MAX);
    take(machine, 1);
    return line;
}

static struct gc_value *make(struct machine *machine, struct gc_value value)
{
    struct gc_pickle *pickle = machine->pickle;
    pickle->values = gc_grow(pickle->values, pickle->n, sizeof(struct gc_value *));
    return pickle->values[pickle->n++] = memcpy(gc_allocate(1, sizeof value), &value, sizeof value);
}

static void push(struct machine *machine, struct gc_value *value)
{
    if (machine->height == machine->room)
        machine->stack = gc_grow(machine->stack, machine->room++, sizeof(struct gc_value *));
    machine->stack[machine->height++] = value;
}

static void push_new(struct machine *machine, struct gc_value value)
{
    push(machine, make(machine, value));
}

/* How many values lie above the last mark. */
static size_t reachable(const struct machine *machine)
{
    return machine->height - (machine->marks.n ? machine->marks.at[machine->marks.n - 1] : 0);
}

static struct gc_value *top(struct machine *machine)
{
    return reachable(machine) ? machine->stack[machine->height - 1] : fault(machine, "is corrupt");
}

/* Removes values, which stay in place above the new height until the next push. */
static size_t drop(struct machine *machine, size_t count)
{
    if (count > reachable(machine)) {
        fault(machine, "is corrupt");
        return 0;
    }
    machine->height -= count;
    return count;
}

static size_t drop_to_mark(struct machine *machine)
{
    if (machine->marks.n == 0)
        return drop(machine, SIZE_MAX);
    size_t count = drop(machine, reachable(machine));
    machine->marks.n--;
    return count;
}

static struct gc_value *pop(struct machine *machine)
{
    struct gc_value *value = top(machine);
    drop(machine, 1);
    return value;
}

static void append(struct gc_value *whole, struct gc_value *item)
{
    whole->items = gc_grow(whole->items, whole->n, sizeof(struct gc_value *));
    whole->items[whole->n++] = item;
}

static void append_dropped(struct machine *machine, struct gc_value *whole, size_t count)
{
    for (size_t k = 0; k < count && !machine->fault; k++)
        append(whole, machine->stack[machine->height + k]);
}

static void push_collected(struct machine *machine, enum gc_value_kind kind, size_t dropped)
{
    struct gc_value *whole = make(machine, (struct gc_value){kind});
    append_dropped(machine, whole, dropped);
    push(machine, whole);
}

/* The result of a call may be a list, dictionary or set too. */
static void extend_top(struct machine *machine, enum gc_value_kind kind, size_t dropped)
{
    struct gc_value *whole = top(machine);
    if ((whole->kind != kind && whole->kind != GC_VALUE_CALL) ||
        (kind == GC_VALUE_DICT && dropped % 2))
        fault(machine, "is corrupt");
    append_dropped(machine, whole, dropped);
}

static void push_counted(struct machine *machine, enum gc_value_kind kind, size_t size)
{
    push_new(machine, (struct gc_value){kind, .text = take(machine, take_unsigned(machine, size))});
}

static void push_integer(struct machine *machine, int64_t integer)
{
    push_new(machine, (struct gc_value){GC_VALUE_INTEGER, .integer = integer});
}

static void push_signed(struct machine *machine, uint64_t size)
{
    struct gc_tensor number = gc_tensor(GC_SIGNED, size);
    number.data = take(machine, size).at;
    if (machine->fault || size > sizeof(int64_t))
        push_new(machine, (struct gc_value){GC_VALUE_OPAQUE});
    else
        push_integer(machine, (int64_t)gc_tensor_integer(&number, 0));
}

static void push_float(struct machine *machine)
{
    struct gc_span bytes = take(machine, sizeof(double));
    uint64_t bits = gc_unpack(bytes.at, bytes.length, true);
    struct gc_value value = {GC_VALUE_FLOAT};
    memcpy(&value.real, &bits, sizeof bits);
    push_new(machine, value);
}

static void push_call(struct machine *machine)
{
    const struct gc_value *arguments = pop(machine), *callee = pop(machine);
    push_new(machine, (struct gc_value){GC_VALUE_CALL, .callee = callee, .arguments = arguments});
}

static void remember(struct machine *machine, uint64_t place)
{
    if (place >= MAX_STEPS) {
        fault(machine, "is corrupt");
        return;
    }
    for (; machine->memo_length <= place; machine->memo[machine->memo_length++] = NULL)
        machine->memo = gc_grow(machine->memo, machine->memo_length, sizeof(struct gc_value *));
    machine->memo[place] = top(machine);
}

static void recall(struct machine *machine, uint64_t place)
{
    bool known = place < machine->memo_length && machine->memo[place];
    push(machine, known ? machine->memo[place] : fault(machine, "is corrupt"));
}

/* clang-format off */
static void step(struct machine *m, enum opcode opcode)
{
    switch (opcode) {
    case PROTO: if (take_unsigned(m, 1) > NEWEST_PROTOCOL) fault(m, "has an unknown protocol"); break;
    case FRAME: take(m, 8); break;
    case MARK: gc_indices_push(&m->marks, m->height); break;
    case POP: reachable(m) ? drop(m, 1) : drop_to_mark(m); break;
    case POP_MARK: drop_to_mark(m); break;
    case DUP: push(m, top(m)); break;

    case BINPUT: remember(m, take_unsigned(m, 1)); break;
    case LONG_BINPUT: remember(m, take_unsigned(m, 4)); break;
    case MEMOIZE: remember(m, m->memo_length); break;
    case BINGET: recall(m, take_unsigned(m, 1)); break;
    case LONG_BINGET: recall(m, take_unsigned(m, 4)); break;

    case NONE: push_new(m, (struct gc_value){GC_VALUE_NONE}); break;
    case NEWTRUE: case NEWFALSE: push_integer(m, opcode == NEWTRUE); break;
    case BININT1: push_integer(m, (int64_t)take_unsigned(m, 1)); break;
    case BININT2: push_integer(m, (int64_t)take_unsigned(m, 2)); break;
    case BININT: push_signed(m, 4); break;
    case LONG1: push_signed(m, take_unsigned(m, 1)); break;
    case LONG4: push_signed(m, take_unsigned(m, 4)); break;
    case INT: push_new(m, (struct gc_value){GC_VALUE_OPAQUE, .text = take_line(m)}); break;
    case BINFLOAT: push_float(m); break;
    case SHORT_BINUNICODE: case SHORT_BINSTRING: push_counted(m, GC_VALUE_TEXT, 1); break;
    case BINUNICODE: case BINSTRING: push_counted(m, GC_VALUE_TEXT, 4); break;
    case BINUNICODE8: push_counted(m, GC_VALUE_TEXT, 8); break;
    case SHORT_BINBYTES: push_counted(m, GC_VALUE_OPAQUE, 1); break;
    case BINBYTES: push_counted(m, GC_VALUE_OPAQUE, 4); break;
    case BINBYTES8: case BYTEARRAY8: push_counted(m, GC_VALUE_OPAQUE, 8); break;

    case EMPTY_TUPLE: push_collected(m, GC_VALUE_TUPLE, 0); break;
    case TUPLE1: case TUPLE2: case TUPLE3:
        push_collected(m, GC_VALUE_TUPLE, drop(m, 1 + opcode - TUPLE1)); break;
    case TUPLE: push_collected(m, GC_VALUE_TUPLE, drop_to_mark(m)); break;
    case EMPTY_LIST: push_collected(m, GC_VALUE_LIST, 0); break;
    case APPEND: extend_top(m, GC_VALUE_LIST, drop(m, 1)); break;
    case APPENDS: extend_top(m, GC_VALUE_LIST, drop_to_mark(m)); break;
    case EMPTY_DICT: push_collected(m, GC_VALUE_DICT, 0); break;
    case SETITEM: extend_top(m, GC_VALUE_DICT, drop(m, 2)); break;
    case SETITEMS: extend_top(m, GC_VALUE_DICT, drop_to_mark(m)); break;
    case EMPTY_SET: push_collected(m, GC_VALUE_OPAQUE, 0); break;
    case ADDITEMS: extend_top(m, GC_VALUE_OPAQUE, drop_to_mark(m)); break;
    case FROZENSET: case OBJ: push_collected(m, GC_VALUE_OPAQUE, drop_to_mark(m)); break;

    case GLOBAL:
        push_new(m, (struct gc_value){GC_VALUE_TEXT, .text = take_line(m)});
        push_new(m, (struct gc_value){GC_VALUE_TEXT, .text = take_line(m)});
        push_collected(m, GC_VALUE_GLOBAL, drop(m, 2));
        break;
    case STACK_GLOBAL: push_collected(m, GC_VALUE_GLOBAL, drop(m, 2)); break;
    case BINPERSID: push_collected(m, GC_VALUE_PERSISTENT, drop(m, 1)); break;
    case REDUCE: case NEWOBJ: push_call(m); break;
    case NEWOBJ_EX: pop(m); push_call(m); break;
    case BUILD: pop(m); top(m)->has_state = true; break;
    default: fault(m, "is corrupt, or has an opcode that no checkpoint needs");
    }
}
/* clang-format on */

bool gc_pickle_read(struct gc_pickle *out, struct gc_span *bytes, struct gc_reason *why)
{
    struct machine machine = {out, *bytes};
    size_t steps = 0;
    for (; !machine.fault && !out->root && steps < MAX_STEPS && out->n < MAX_STEPS; steps++) {
        enum opcode opcode = (enum opcode)take_unsigned(&machine, 1);
        if (opcode == STOP)
            out->root = top(&machine);
        else
            step(&machine, opcode);
    }
    free(machine.stack);
    free(machine.memo);
    gc_indices_clear(&machine.marks);
    if (machine.fault) {
        out->root = NULL;
        return gc_fail(why, "the checkpoint's pickle %s, at its byte %zu", machine.fault,
                       bytes->length - machine.rest.length);
    }
    *bytes = machine.rest;
    return out->root ||
           gc_fail(why, "the checkpoint's pickle is past the limit of %d steps", MAX_STEPS);
}

void gc_pickle_clear(struct gc_pickle *pickle)
{
    for (size_t k = 0; k < pickle->n; k++) {
        free(pickle->values[k]->items);
        free(pickle->values[k]);
    }
    free(pickle->values);
    *pickle = (struct gc_pickle){0};
}

const struct gc_value *gc_value_item(const struct gc_value *value, size_t k)
{
    static const struct gc_value none;
    return k < value->n ? value->items[k] : &none;
}

bool gc_value_is_text(const struct gc_value *value, const char *text)
{
    return value->kind == GC_VALUE_TEXT && value->text.length == strlen(text) &&
           memcmp(value->text.at, text, value->text.length) == 0;
}

bool gc_value_is_global(const struct gc_value *value, const char *module, const char *name)
{
    return value->kind == GC_VALUE_GLOBAL && gc_value_is_text(gc_value_item(value, 0), module) &&
           gc_value_is_text(gc_value_item(value, 1), name);
}
