// An SVG file in the making. It stays in memory until it is whole.
#ifndef TW_CLI_SVG_H
#define TW_CLI_SVG_H

#include <stdio.h>

#include <tilewright/status.h>

#include "platform/outputs.h"

typedef tw_gatherer svg_page;  // its stream takes the elements

// Starts a white page. It must stay where it is until svg_save, which releases it.
tw_status svg_open(svg_page *page, int width, int height, const char *attributes, tw_error *error);
tw_status svg_save(svg_page *page, const char *path, tw_error *error);

// Writes UTF-8 text as the content of an element or an attribute.
void svg_write_text(FILE *svg, const char *text);

#endif
