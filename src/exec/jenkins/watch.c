#include "watch.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/verdict/log.h"
#include "ojbisect/verdict/tkg.h"

#include <stdio.h>

struct OjbConsoleWatch {
    char *path;
    guint64 offset; /* in Jenkins's own file, which holds more than it sends */
    OjbLines *lines;
    bool has_test;
    bool in_test;
    double since; /* when the current test, or its current repeat, was first seen */
    double asked; /* when the last update began */
};

static void read_line(char *line, unsigned number G_GNUC_UNUSED, void *data)
{
    OjbConsoleWatch *watch = data;

    if (ojb_line_is_quoted_child(line))
        return;
    const OjbTkgLine said = ojb_tkg_line_read(ojb_log_clean(line, NULL));
    if (said.event == OJB_TKG_NOTHING)
        return;
    watch->in_test = said.event == OJB_TKG_START || said.repeat > 0;
    watch->has_test |= watch->in_test;
    watch->since = ojb_clock();
}

OjbConsoleWatch *ojb_console_watch_new(const char *path)
{
    OjbConsoleWatch *watch = g_new0(OjbConsoleWatch, 1);

    watch->path = g_strdup(path);
    watch->lines = ojb_lines_new(read_line, watch);
    return watch;
}

void ojb_console_watch_free(OjbConsoleWatch *watch)
{
    ojb_lines_free(watch->lines);
    g_free(watch->path);
    g_free(watch);
}

static bool append(const OjbConsoleWatch *watch, const GString *text, GError **error)
{
    FILE *file = fopen(watch->path, watch->offset ? "ae" : "we");
    const bool written = file && fwrite(text->str, 1, text->len, file) == text->len;

    if (!file || fclose(file) != 0 || !written)
        return ojb_fail_errno(error, "cannot write '%s'", watch->path);
    return true;
}

bool ojb_console_watch_update(OjbConsoleWatch *watch, OjbJenkins *jenkins, const char *build_url,
                              GError **error)
{
    g_autofree char *url = g_strdup_printf("%slogText/progressiveText?start=%" G_GUINT64_FORMAT,
                                           build_url, watch->offset);
    const OjbHttpRequest request = {.url = url, .limit = OJB_HTTP_STREAM_LIMIT};
    const double asked = ojb_clock();
    g_auto(OjbHttpReply) reply = {0};

    if (!ojb_http_send(jenkins->http, &request, &reply, error))
        return false;
    const char *size = ojb_http_header(&reply, "x-text-size");
    if (!size)
        return ojb_fail_machine(error, "Jenkins did not say how much of the console it sent");
    if (!append(watch, reply.body, error))
        return false;
    ojb_lines_feed(watch->lines, reply.body->str, reply.body->len);
    watch->offset = g_ascii_strtoull(size, NULL, 10);
    watch->asked = asked;
    return true;
}

double ojb_console_watch_test_seconds(const OjbConsoleWatch *watch)
{
    return watch->in_test ? MAX(0, watch->asked - watch->since) : 0;
}

bool ojb_console_watch_has_test(const OjbConsoleWatch *watch)
{
    return watch->has_test;
}
