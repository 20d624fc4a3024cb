#include "ojbisect/git/edits.h"

#include "repository.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)

struct OjbEdits {
    /* From a path to a table of the hashes of its lines, each with how many copies were gained. */
    GHashTable *files;
};

void ojb_edits_free(OjbEdits *edits)
{
    if (edits)
        g_hash_table_unref(edits->files);
    g_free(edits);
}

static int gain_of(GHashTable *lines, const void *hash)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(lines, hash));
}

/* A line that is only moved or indented cancels out. */
static void count(GHashTable *lines, const char *text, int gain)
{
    void *hash = GUINT_TO_POINTER(g_str_hash(text));

    gain += gain_of(lines, hash);
    if (gain == 0)
        g_hash_table_remove(lines, hash);
    else
        g_hash_table_insert(lines, hash, GINT_TO_POINTER(gain));
}

static int count_line(const git_diff_delta *delta G_GNUC_UNUSED,
                      const git_diff_hunk *hunk G_GNUC_UNUSED, const git_diff_line *line,
                      void *lines)
{
    g_autofree char *text = g_strndup(line->content, line->content_len);
    const char *word = text;

    /* Braces and blank lines are alike all over a file. */
    while (*word && !g_ascii_isalnum(*word))
        word++;
    if (*word && line->origin == GIT_DIFF_LINE_ADDITION)
        count(lines, g_strstrip(text), 1);
    else if (*word && line->origin == GIT_DIFF_LINE_DELETION)
        count(lines, g_strstrip(text), -1);
    return 0;
}

/* A file that is binary or empty, or that a partial clone lacks, counts as one line. */
static GHashTable *lines_of(git_diff *diff, size_t index)
{
    const git_diff_delta *delta = git_diff_get_delta(diff, index);
    GHashTable *lines = g_hash_table_new(NULL, NULL);
    g_autoptr(git_patch) patch = NULL;

    if (git_patch_from_diff(&patch, diff, index) == 0 && patch && git_patch_num_hunks(patch) > 0 &&
        git_patch_print(patch, count_line, lines) == 0)
        return lines;
    count(lines, git_oid_tostr_s(&delta->old_file.id), -1);
    count(lines, git_oid_tostr_s(&delta->new_file.id), 1);
    return lines;
}

OjbEdits *ojb_edits_read(OjbHistory *history, const char *component, OjbChange change,
                         GError **error)
{
    g_autoptr(git_diff) diff = ojb_change_diff(history, component, change, error);

    if (!diff)
        return NULL;

    OjbEdits *edits = g_new(OjbEdits, 1);
    edits->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        g_hash_table_insert(edits->files, g_strdup(git_diff_get_delta(diff, i)->new_file.path),
                            lines_of(diff, i));
    return edits;
}

static OjbOverlap overlap_in_file(GHashTable *earlier, GHashTable *later)
{
    /* Each has the removed lines first, and then the added ones. */
    int changed[2] = {0};
    int undone[2] = {0};
    GHashTableIter lines;
    void *hash = NULL;

    g_hash_table_iter_init(&lines, earlier);
    while (g_hash_table_iter_next(&lines, &hash, NULL)) {
        const int first = gain_of(earlier, hash);
        const int second = gain_of(later, hash);

        changed[first > 0] += ABS(first);
        if ((first > 0) != (second > 0))
            undone[first > 0] += MIN(ABS(first), ABS(second));
    }
    if (undone[0] + undone[1] == 0)
        return OJB_OVERLAP_SAME_FILE;
    return 2 * undone[0] >= changed[0] && 2 * undone[1] >= changed[1] ? OJB_OVERLAP_UNDOES
                                                                      : OJB_OVERLAP_REWRITES;
}

OjbOverlap ojb_edits_overlap(const OjbEdits *earlier, const OjbEdits *later)
{
    OjbOverlap strongest = OJB_OVERLAP_NONE;
    GHashTableIter files;
    void *path = NULL;
    void *lines = NULL;

    g_hash_table_iter_init(&files, earlier->files);
    while (g_hash_table_iter_next(&files, &path, &lines)) {
        GHashTable *later_lines = g_hash_table_lookup(later->files, path);
        const OjbOverlap overlap =
            later_lines ? overlap_in_file(lines, later_lines) : OJB_OVERLAP_NONE;

        strongest = MAX(strongest, overlap);
    }
    return strongest;
}
