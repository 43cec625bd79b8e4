/* How the program ends when memory runs out. */
#ifndef GC_MEMORY_CAP_H
#define GC_MEMORY_CAP_H

/* What standard output then gets, or NULL for nothing. The text is borrowed. */
void gc_set_exhaustion_line(const char *line);

/* Ends the process as undecided unless a little memory is left. */
void gc_need_spare_memory(void);

#endif
