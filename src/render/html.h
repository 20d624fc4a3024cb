#pragma once

/* What the parts of the page share. */

#include "sections.h"

/* As printf, with every argument escaped. They must be valid UTF-8. */
G_GNUC_PRINTF(2, 3) void ojb_html_append(GString *out, const char *format, ...);

/* The components' commits with their probabilities, and the candidates in the order tried. */
void ojb_html_append_charts(GString *out, const OjbSummary *summary);
