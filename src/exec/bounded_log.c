#include "bounded_log.h"

#include "ojbisect/base/text.h"

#include <errno.h>
#include <stdio.h>

#define TAIL_MAX (4U << 20)
#define KEPT_LINES 20 /* for each pattern */
#define KEPT_CONTEXT 400

typedef struct {
    GRegex *regex;
    unsigned found;
} Keeper;

struct OjbBoundedLog {
    char *path;
    FILE *file;
    int problem; /* errno of the first failed write */
    uint64_t head_room;
    size_t tail_size;
    GString *tail;
    uint64_t dropped;
    GArray *keepers;
};

OjbBoundedLog *ojb_bounded_log_open(const char *path, uint64_t limit, GStrv keep, GError **error)
{
    FILE *file = fopen(path, "we");

    if (!file) {
        ojb_fail_errno(error, "cannot write '%s'", path);
        return NULL;
    }
    /* Unbuffered, so that the log can be followed. */
    setvbuf(file, NULL, _IONBF, 0);

    OjbBoundedLog *bounded = g_new0(OjbBoundedLog, 1);
    bounded->path = g_strdup(path);
    bounded->file = file;
    bounded->tail_size = (size_t)MIN(limit / 2, TAIL_MAX);
    bounded->head_room = limit ? limit - bounded->tail_size : UINT64_MAX;
    bounded->tail = g_string_new(NULL);
    bounded->keepers = g_array_new(FALSE, FALSE, sizeof(Keeper));
    for (; keep && *keep; keep++) {
        const Keeper keeper = {.regex = ojb_text_regex(*keep, NULL)};

        if (keeper.regex)
            g_array_append_val(bounded->keepers, keeper);
    }
    return bounded;
}

static void put(OjbBoundedLog *bounded, const char *bytes, size_t size)
{
    if (!bounded->problem && fwrite(bytes, 1, size, bounded->file) != size)
        bounded->problem = errno;
}

static void put_line_around(OjbBoundedLog *bounded, size_t start, size_t end)
{
    const GString *tail = bounded->tail;
    size_t from = start;
    size_t to = MIN(end, start + KEPT_CONTEXT);

    while (from > 0 && start - from < KEPT_CONTEXT && tail->str[from - 1] != '\n')
        from--;
    while (to < tail->len && to - start < 2 * KEPT_CONTEXT && tail->str[to] != '\n')
        to++;
    put(bounded, "\n", 1);
    put(bounded, tail->str + from, to - from);
}

/* Shortens the tail to its size, and saves the matching lines of the part that is dropped. */
static void drop_excess(OjbBoundedLog *bounded)
{
    GString *tail = bounded->tail;
    const size_t excess = tail->len - bounded->tail_size;

    for (unsigned i = 0; i < bounded->keepers->len; i++) {
        Keeper *keeper = &g_array_index(bounded->keepers, Keeper, i);
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;
        int end = 0;

        if (keeper->found == KEPT_LINES)
            continue;
        g_regex_match_full(keeper->regex, tail->str, (gssize)MIN(tail->len, excess + KEPT_CONTEXT),
                           0, 0, &match, NULL);
        while (keeper->found < KEPT_LINES && g_match_info_matches(match) &&
               g_match_info_fetch_pos(match, 0, &start, &end) && (size_t)start < excess) {
            put_line_around(bounded, (size_t)start, (size_t)end);
            keeper->found++;
            g_match_info_next(match, NULL);
        }
    }
    g_string_erase(tail, 0, (gssize)excess);
    bounded->dropped += excess;
}

void ojb_bounded_log_write(OjbBoundedLog *bounded, const char *bytes, size_t size)
{
    const size_t head = (size_t)MIN(size, bounded->head_room);

    put(bounded, bytes, head);
    bounded->head_room -= head;
    g_string_append_len(bounded->tail, bytes + head, (gssize)(size - head));
    if (bounded->tail->len > 2 * bounded->tail_size)
        drop_excess(bounded);
}

bool ojb_bounded_log_close(OjbBoundedLog *bounded, GError **error)
{
    if (bounded->tail->len > bounded->tail_size)
        drop_excess(bounded);
    if (bounded->dropped > 0) {
        g_autofree char *gap =
            g_strdup_printf("\n[ojbisect: %" G_GUINT64_FORMAT " bytes left out; see storage.log]\n",
                            bounded->dropped);

        put(bounded, gap, strlen(gap));
    }
    put(bounded, bounded->tail->str, bounded->tail->len);
    if (fclose(bounded->file) != 0 && !bounded->problem)
        bounded->problem = errno;

    errno = bounded->problem;
    const bool written = !errno || ojb_fail_errno(error, "cannot write '%s'", bounded->path);
    for (unsigned i = 0; i < bounded->keepers->len; i++)
        g_regex_unref(g_array_index(bounded->keepers, Keeper, i).regex);
    g_array_unref(bounded->keepers);
    g_string_free(bounded->tail, TRUE);
    g_free(bounded->path);
    g_free(bounded);
    return written;
}
