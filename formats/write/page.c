#include "formats/write/page.h"

#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body{font:15px/1.45 sans-serif;color:#222;background:#fff;max-width:760px;margin:2em auto;"
    "padding:0 1em;overflow-wrap:anywhere}\n"
    "h1{font-size:1.4em;margin-bottom:.3em}\n"
    "h2{font-size:1.15em;border-bottom:1px solid #ccc;margin-top:1.5em;break-after:avoid}\n"
    "h1 span,h2 span{border:1.5px solid;border-radius:4px;padding:0 .4em;white-space:nowrap}\n"
    "h2 span{font-size:.7em;font-weight:normal;float:right}\n"
    ".proved,.exact{color:#00694c}.refuted{color:#a84300}.estimate{color:#555;border-style:dashed}"
    "\n"
    ".row{display:grid;grid-template-columns:7.5em 1fr;gap:.6em;margin:.25em 0}.row b{color:#555}\n"
    ".alarm{border:3px solid #c00;padding:.6em;font-weight:bold}\n"
    "svg{display:block;max-width:100%;height:auto}svg,.row,pre{break-inside:avoid}\n"
    "p{break-after:avoid}pre{background:#f3f3f3;padding:.6em;white-space:pre-wrap}\n"
    "@media print{body{font-size:11pt;margin:0 auto}}\n"
    "</style>\n";

void gc_page_open(FILE *file, const char *verdict, const char *title, const char *subtitle)
{
    fputs(head, file);
    gc_markup(file, "<title>", title, "</title>\n<section>\n");
    gc_markup(file, "<h1><span class='", verdict, "'>");
    gc_markup(file, "", verdict, "</span> ");
    gc_markup(file, "", title, "</h1>\n");
    gc_markup(file, "<p>", subtitle, "</p>\n");
}

void gc_page_close(FILE *file)
{
    fputs("</section>\n</html>\n", file);
}

void gc_page_section(FILE *file, const char *heading, bool exact)
{
    gc_markup(file, "</section>\n<section>\n<h2>", heading,
              exact ? " <span class='exact'>checked exactly</span></h2>\n"
                    : " <span class='estimate'>floating point, not proved</span></h2>\n");
}

void gc_page_alarm(FILE *file, const char *text)
{
    gc_markup(file, "<p class='alarm'>", text, "</p>\n");
}

void gc_page_row(FILE *file, const char *heading, const char *text)
{
    gc_markup(file, "<div class='row'><b>", heading, "</b>");
    gc_markup(file, "<span>", text, "</span></div>\n");
}

void gc_page_command(FILE *file, const char *program, const char *path)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:_";
    const char *quote = path[strspn(path, harmless)] ? "'" : "";
    gc_markup(file, "<pre>", program, *path == '-' ? " ./" : " ");
    fputs(quote, file);
    GC_FREED char *copy = gc_copy_text(path);
    for (char *rest = copy; rest;) {
        gc_markup(file, "", strsep(&rest, "'"), "");
        fputs(rest ? "'\\''" : quote, file);
    }
    fputs("</pre>\n", file);
}
