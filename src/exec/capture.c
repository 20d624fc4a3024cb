#include "capture.h"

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

struct OjbCapture {
    char *path;
    FILE *file;
    int problem; /* errno of the first failed write */
    uint64_t head_room;
    size_t tail_size;
    GString *tail;
    uint64_t dropped;
    GArray *keepers;
};

OjbCapture *ojb_capture_open(const char *path, uint64_t limit, GStrv keep, GError **error)
{
    FILE *file = fopen(path, "we");

    if (!file) {
        ojb_fail_errno(error, "cannot write '%s'", path);
        return NULL;
    }
    /* Unbuffered, so that the log can be followed. */
    setvbuf(file, NULL, _IONBF, 0);

    OjbCapture *capture = g_new0(OjbCapture, 1);
    capture->path = g_strdup(path);
    capture->file = file;
    capture->tail_size = (size_t)MIN(limit / 2, TAIL_MAX);
    capture->head_room = limit ? limit - capture->tail_size : UINT64_MAX;
    capture->tail = g_string_new(NULL);
    capture->keepers = g_array_new(FALSE, FALSE, sizeof(Keeper));
    for (; keep && *keep; keep++) {
        const Keeper keeper = {.regex = ojb_text_regex(*keep, NULL)};

        if (keeper.regex)
            g_array_append_val(capture->keepers, keeper);
    }
    return capture;
}

static void put(OjbCapture *capture, const char *bytes, size_t size)
{
    if (!capture->problem && fwrite(bytes, 1, size, capture->file) != size)
        capture->problem = errno;
}

static void put_line_around(OjbCapture *capture, size_t start, size_t end)
{
    const GString *tail = capture->tail;
    size_t from = start;
    size_t to = MIN(end, start + KEPT_CONTEXT);

    while (from > 0 && start - from < KEPT_CONTEXT && tail->str[from - 1] != '\n')
        from--;
    while (to < tail->len && to - start < 2 * KEPT_CONTEXT && tail->str[to] != '\n')
        to++;
    put(capture, "\n", 1);
    put(capture, tail->str + from, to - from);
}

/* Shortens the tail to its size, and saves the matches that start in what goes. */
static void drop_excess(OjbCapture *capture)
{
    GString *tail = capture->tail;
    const size_t excess = tail->len - capture->tail_size;

    for (unsigned i = 0; i < capture->keepers->len; i++) {
        Keeper *keeper = &g_array_index(capture->keepers, Keeper, i);
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;
        int end = 0;

        if (keeper->found == KEPT_LINES)
            continue;
        g_regex_match_full(keeper->regex, tail->str, (gssize)MIN(tail->len, excess + KEPT_CONTEXT),
                           0, 0, &match, NULL);
        while (keeper->found < KEPT_LINES && g_match_info_matches(match) &&
               g_match_info_fetch_pos(match, 0, &start, &end) && (size_t)start < excess) {
            put_line_around(capture, (size_t)start, (size_t)end);
            keeper->found++;
            g_match_info_next(match, NULL);
        }
    }
    g_string_erase(tail, 0, (gssize)excess);
    capture->dropped += excess;
}

void ojb_capture_write(OjbCapture *capture, const char *bytes, size_t size)
{
    const size_t head = (size_t)MIN(size, capture->head_room);

    put(capture, bytes, head);
    capture->head_room -= head;
    g_string_append_len(capture->tail, bytes + head, (gssize)(size - head));
    if (capture->tail->len > 2 * capture->tail_size)
        drop_excess(capture);
}

bool ojb_capture_close(OjbCapture *capture, GError **error)
{
    if (capture->tail->len > capture->tail_size)
        drop_excess(capture);
    if (capture->dropped > 0) {
        g_autofree char *gap =
            g_strdup_printf("\n[ojbisect: %" G_GUINT64_FORMAT " bytes left out; see storage.log]\n",
                            capture->dropped);

        put(capture, gap, strlen(gap));
    }
    put(capture, capture->tail->str, capture->tail->len);
    if (fclose(capture->file) != 0 && !capture->problem)
        capture->problem = errno;

    errno = capture->problem;
    const bool written = !errno || ojb_fail_errno(error, "cannot write '%s'", capture->path);
    for (unsigned i = 0; i < capture->keepers->len; i++)
        g_regex_unref(g_array_index(capture->keepers, Keeper, i).regex);
    g_array_unref(capture->keepers);
    g_string_free(capture->tail, TRUE);
    g_free(capture->path);
    g_free(capture);
    return written;
}
