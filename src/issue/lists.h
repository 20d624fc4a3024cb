#pragma once

/* The banner or list of SHAs that is being read, which becomes one mentioned build. */

#include "mentions.h"

/* Starts the next build if the open one already has this component. */
void ojb_list_add(OjbMentions *self, const OjbIssueLine *line, OjbComponentName component,
                  const char *sha);
void ojb_list_close(OjbMentions *self);
/* Starts a build if this is the VM line of a banner. */
bool ojb_list_read_banner(OjbMentions *self, const OjbIssueLine *line);
/* What a log says about the tests' sources, and the release file of a JDK that is not OpenJ9. */
bool ojb_list_read_sources(OjbMentions *self, const OjbIssueLine *line);
