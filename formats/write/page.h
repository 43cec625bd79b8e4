/* One HTML page that needs nothing else. All texts are escaped. */
#ifndef GC_WRITE_PAGE_H
#define GC_WRITE_PAGE_H

#include "verify/support.h"

#include <stdio.h>

/* The heading is the title, behind a badge for the verdict. */
void gc_page_open(FILE *file, const char *verdict, const char *title, const char *subtitle);
void gc_page_close(FILE *file);

/* Ends the section before it. What a section shows is either exact or an estimate. */
void gc_page_section(FILE *file, const char *heading, bool exact);
void gc_page_paragraph(FILE *file, const char *format, ...) GC_PRINTF(2);
void gc_page_alarm(FILE *file, const char *text);
void gc_page_row(FILE *file, const char *heading, const char *text);
/* A command line, with the file's name quoted for a shell. */
void gc_page_command(FILE *file, const char *program, const char *path);

#endif
