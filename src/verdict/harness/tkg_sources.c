#include "ojbisect/verdict/tkg_sources.h"

#include "ojbisect/base/sha.h"
#include "ojbisect/verdict/log.h"

void ojb_tkg_sources_line(OjbTkgSources *sources, const char *line)
{
    static OjbPattern origin = {"/([\\w.-]+?)(?:\\.git)?/?$"};

    if (g_str_has_prefix(line, "Fetch URL: ")) {
        g_free(sources->repository);
        sources->repository = ojb_pattern_find(&origin, line);
        return;
    }
    if (!sources->repository || strcmp(line, "sha:") == 0)
        return;
    if (ojb_sha_like(line)) {
        if (!sources->commits)
            sources->commits = ojb_candidate_new();
        ojb_candidate_set(sources->commits, sources->repository, line);
    }
    g_clear_pointer(&sources->repository, g_free);
}

void ojb_tkg_sources_clear(OjbTkgSources *sources)
{
    g_clear_pointer(&sources->commits, ojb_candidate_free);
    g_clear_pointer(&sources->repository, g_free);
}
