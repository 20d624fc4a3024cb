#include "watch.h"

#include <stdlib.h>

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

static bool is_below(const char *path, const char *variable, const char *rest)
{
    const char *start = getenv(variable);
    char folder[PATH_MAX];

    return start && path_join(folder, start, rest) && path_is_within(path, folder);
}

/* By custom, whatever is in these folders can be made again. */
static bool is_scratch(const char *path)
{
    if (is_below(path, "OJB_RECIPE_DIR", ""))
        return false;
    if (is_below(path, "HOME", "/.cache") || is_below(path, "XDG_CACHE_HOME", ""))
        return true;
    return !is_below(path, "HOME", "") &&
           (path_is_within(path, "/tmp") || path_is_within(path, "/var/tmp"));
}

/* Other programs manage their caches themselves, but these do what the project tells them. */
static bool runs_scripts(void)
{
    static const char *const names[] = {"sh",   "dash",  "bash",  "test", "[",
                                        "make", "gmake", "cmake", NULL};

    return *job_get()->workspace && is_among(program_invocation_short_name, names);
}

void guess_leftover(Place *place, int folder, const char *path, LastLink link)
{
    struct statx info;

    if (!runs_scripts()) {
        place_find_watched(place, folder, path, link);
        return;
    }
    place_find(place, folder, path, link);
    /* Shells examine programs as they search PATH. */
    if (place->path && !place->is_watched && is_scratch(place->path) && place_stat(place, &info) &&
        S_ISREG(info.stx_mode) && !(info.stx_mode & S_IXUSR) && info.stx_uid == geteuid() &&
        !trace_is_fresh(&info))
        trace_note_once(OJB_EVENT_PROBED, place);
}

/* An argument may be a path, or hold one as in PREFIX=/opt/x and /data:/mnt. */
static void note_argument(const char *argument)
{
    const char *equals = strstr(argument, "=/");
    const char *start = equals ? equals + 1 : argument;
    const size_t length = strcspn(start, ":,");
    char path[PATH_MAX];
    Place place;

    if (*start != '/' || length >= sizeof path)
        return;
    *(char *)mempcpy(path, start, length) = '\0';
    place_find(&place, AT_FDCWD, path, FOLLOW_LINK);
    trace_note_once(OJB_EVENT_HANDED, &place);
}

void guess_handed(const char *program, char *const *arguments)
{
    static const char *const names[] = {"sudo",   "doas",      "su",          "docker",
                                        "podman", "apptainer", "singularity", NULL};
    const char *slash = strrchr(program, '/');

    if (!is_among(slash ? slash + 1 : program, names) || !arguments || !*arguments)
        return;
    note_argument("/usr/local");
    note_argument("/opt");
    while (*++arguments)
        note_argument(*arguments);
}
