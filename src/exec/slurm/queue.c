#include "queue.h"

#include "refusal.h"

#include "ojbisect/base/lock.h"
#include "ojbisect/base/text.h"
#include "ojbisect/exec/job.h"

static bool is_unwanted(const char *name)
{
    return g_str_has_prefix(name, "SQUEUE_") || g_str_has_prefix(name, "SCANCEL_") ||
           ojb_text_index(name, OJB_ARGV("SBATCH_WAIT", "SBATCH_ARRAY_INX")) >= 0;
}

bool ojb_slurm_call(const char *const *argv, const char *input, char **out, GError **error)
{
    g_auto(GStrv) names = g_listenv();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (char **name = names; *name; name++) {
        if (is_unwanted(*name))
            g_strv_builder_add(builder, *name);
    }
    g_auto(GStrv) unset = g_strv_builder_end(builder);
    const OjbProcess process = {
        .argv = argv, .env = (const char *const *)unset, .input = input, .finish = true};

    return ojb_process_check(&process, out, error);
}

/* The option that makes squeue and scancel look where sbatch sends the jobs, or NULL. */
static char *clusters_option(const OjbExecutorRecipe *where)
{
    const char *clusters = g_getenv("SBATCH_CLUSTERS");

    for (char **word = where->options; word && *word; word++) {
        if (ojb_text_index(*word, OJB_ARGV("-M", "--cluster", "--clusters")) >= 0)
            clusters = word[1];
        else if (g_str_has_prefix(*word, "--cluster=") || g_str_has_prefix(*word, "--clusters="))
            clusters = strchr(*word, '=') + 1;
        else if (g_str_has_prefix(*word, "-M"))
            clusters = *word + strlen("-M");
    }
    return clusters ? g_strconcat("--clusters=", clusters, NULL) : NULL;
}

bool ojb_slurm_cancel(const OjbExecutorRecipe *where, const char *name)
{
    g_autofree char *clusters = clusters_option(where);

    return ojb_slurm_call(
        OJB_ARGV("scancel", "--user", g_get_user_name(), "--name", name, clusters), NULL, NULL,
        NULL);
}

void ojb_slurm_news_clear(OjbSlurmNews *news)
{
    g_clear_pointer(&news->account, g_free);
    g_clear_pointer(&news->node, g_free);
    g_clear_pointer(&news->delay, g_free);
}

static json_t *list_queue(const char *clusters)
{
    const json_int_t asked = g_get_real_time();
    g_autoptr(GError) error = NULL;
    g_autofree char *rows = NULL;
    const bool answered =
        ojb_slurm_call(OJB_ARGV("squeue", "--me", "--all", "--noheader", "--states=all",
                                "--format=%j|%i|%T|%N|%r", clusters),
                       NULL, &rows, &error);

    return json_pack("{sI sI so}", "asked", asked, "answered", (json_int_t)g_get_real_time(),
                     answered ? "rows" : "error", ojb_json_text(answered ? rows : error->message));
}

static bool is_fresh(const json_t *listing, double max_age)
{
    const double age =
        ((double)g_get_real_time() - ojb_json_get_number(listing, "answered")) / G_USEC_PER_SEC;

    return age >= 0 && age < max_age;
}

/* Whoever holds the lock asks Slurm, and the others make do with the last answer. */
static json_t *shared_listing(const OjbExecutorRecipe *where, const char *folder, double max_age)
{
    g_autofree char *clusters = clusters_option(where);
    g_autofree char *path = g_strdup_printf("%s/.squeue%s.json", folder, clusters ? clusters : "");
    g_autofree char *lock_path = g_build_filename(folder, ".squeue.lock", NULL);
    g_autoptr(OjbLock) lock = NULL;
    const bool busy = ojb_lock_take(lock_path, OJB_LOCK_EXCLUSIVE, 0, &lock, NULL) && !lock;
    json_t *listing = ojb_json_read(path, NULL);

    if (busy || is_fresh(listing, max_age))
        return listing;
    json_decref(listing);
    listing = list_queue(clusters);
    if (!ojb_json_write(path, listing, NULL))
        g_debug("the listing of the queue is not shared");
    return listing;
}

static OjbSlurmPhase phase_of(const char *state, const char *reason)
{
    static const char *const aborted[] = {"BOOT_FAIL", "CANCELLED",     "DEADLINE",     "FAILED",
                                          "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",    "REVOKED",
                                          "TIMEOUT",   "REQUEUE_HOLD",  "SPECIAL_EXIT", NULL};

    if (strcmp(state, "COMPLETED") == 0)
        return OJB_SLURM_COMPLETED;
    if (ojb_text_index(state, aborted) >= 0 || strstr(reason, "requeued held"))
        return OJB_SLURM_ABORTED;
    return ojb_slurm_never_starts(reason) ? OJB_SLURM_UNFIT : OJB_SLURM_ACTIVE;
}

static void read_row(const char *row, const char *name, OjbSlurmNews *news)
{
    enum {
        NAME,
        ID,
        STATE,
        NODE,
        REASON,
        FIELDS
    };
    g_auto(GStrv) field = g_strsplit(row, "|", FIELDS);

    if (g_strv_length(field) != FIELDS || strcmp(field[NAME], name) != 0)
        return;
    const OjbSlurmPhase phase = phase_of(field[STATE], field[REASON]);
    if (phase <= news->phase)
        return;
    ojb_slurm_news_clear(news);
    news->phase = phase;
    if (strcmp(field[STATE], "PENDING") == 0 && strcmp(field[REASON], "None") != 0)
        news->delay = g_strconcat("Slurm holds the job back for the reason ", field[REASON], NULL);
    news->script_failed = strcmp(field[STATE], "FAILED") == 0;
    news->node = *field[NODE] ? g_strdup(field[NODE]) : NULL;
    news->account =
        strcmp(field[REASON], "None") == 0
            ? g_strdup_printf("Slurm job %s is %s", field[ID], field[STATE])
            : g_strdup_printf("Slurm job %s is %s (%s)", field[ID], field[STATE], field[REASON]);
}

OjbSlurmNews ojb_slurm_news(const OjbExecutorRecipe *where, const char *folder, const char *name,
                            gint64 since, double max_age)
{
    g_autoptr(json_t) listing = shared_listing(where, folder, max_age);
    const char *text = ojb_json_get_text(listing, "rows");
    const char *failure = ojb_json_get_text(listing, "error");

    if (!text || json_integer_value(json_object_get(listing, "asked")) < since)
        return (OjbSlurmNews){.account = g_strdup(failure ? failure : "squeue does not answer")};

    OjbSlurmNews news = {OJB_SLURM_ABSENT, g_strdup("Slurm no longer knows the job")};
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    for (char **row = rows; *row; row++)
        read_row(*row, name, &news);
    return news;
}
