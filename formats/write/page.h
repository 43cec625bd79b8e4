/* One HTML page that needs nothing else. All texts are escaped. */
#ifndef GC_WRITE_PAGE_H
#define GC_WRITE_PAGE_H

#include "formats/write/markup.h"

/* The heading is the title, behind a badge for the verdict. */
void gc_page_open(FILE *file, const char *verdict, const char *title, const char *subtitle);
void gc_page_close(FILE *file);

/* Ends the section before it. What a section shows is either exact or an estimate. */
void gc_page_section(FILE *file, const char *heading, bool exact);
#define gc_page_paragraph(file, ...) gc_markup(file, "<p>", gc_words(__VA_ARGS__).text, "</p>\n")
void gc_page_alarm(FILE *file, const char *text);
void gc_page_row(FILE *file, const char *heading, const char *text);
/* A command line, with the file's name quoted for a shell. */
void gc_page_command(FILE *file, const char *program, const char *path);

#endif
