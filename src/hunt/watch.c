#include "ojbisect/hunt/watch.h"

#include "details.h"
#include "notify.h"

#include "ojbisect/base/signals.h"
#include "ojbisect/hunt/summary.h"
#include "ojbisect/render/render.h"

#include <math.h>
#include <stdio.h>

#define PAGE_SECONDS 2
/*
 * The page of a long hunt is slow to make, so the pause is this many times as long as making it
 * took.
 */
#define PAGE_PAUSE_FACTOR 100

typedef struct {
    OjbSession *session;
    const OjbObserver *observer; /* the caller's */
    double page_due;
    char *step; /* what is being done, or NULL if the work has stopped */
    double expected;
    const GError *cause; /* of the stop, or NULL */
    bool warned;
} Watch;

static void warn_once(Watch *watch, const GError *error)
{
    if (!watch->warned)
        ojb_observer_note(watch->observer, OJB_NOTE_WARNING, "cannot update the session's page: %s",
                          error->message);
    watch->warned = true;
}

/* Unlike ojb_file_write(), this never waits for the disk. */
static void replace_file(const char *path, const char *text, GError **error)
{
    g_autofree char *draft = g_strconcat(path, ".new", NULL);

    if (g_file_set_contents_full(draft, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error) &&
        rename(draft, path) != 0)
        ojb_fail_errno(error, "cannot write '%s'", path);
}

/* Returns what the page shows, or NULL. */
static OjbSummary *write_page(Watch *watch)
{
    OjbSession *session = watch->session;
    const double start = ojb_clock();
    g_autoptr(GError) error = NULL;
    g_autofree char *path = ojb_path_page(session->dir);
    OjbSummary *summary = ojb_summary_make(session, &error);

    if (summary) {
        const OjbActivity activity = {watch->step, watch->expected,
                                      watch->cause ? watch->cause->message : NULL};

        summary->busy = watch->step != NULL;
        summary->state = ojb_store_folder(session->store);
        g_autofree char *html = ojb_render_html(summary, &activity);
        replace_file(path, html, &error);
    }
    if (error)
        warn_once(watch, error);
    watch->page_due = ojb_clock() + MAX(PAGE_SECONDS, PAGE_PAUSE_FACTOR * (ojb_clock() - start));
    return summary;
}

static void add_details(Watch *watch)
{
    ojb_details_describe_culprits(watch->session, watch->observer);
    ojb_details_quote_failure(watch->session);
}

/* A culprit that nobody has been told of, or NULL. */
static OjbCulprit *new_culprit(const Watch *watch)
{
    const OjbResult *result = watch->session->result;

    for (unsigned i = 0; ojb_result_culprit(result) && i < result->culprits->len; i++) {
        OjbCulprit *culprit = result->culprits->pdata[i];

        if (!culprit->notified)
            return culprit;
    }
    return NULL;
}

static void announce_culprits(Watch *watch)
{
    for (OjbCulprit *culprit; (culprit = new_culprit(watch));) {
        culprit->notified = true;
        add_details(watch);
        g_autoptr(OjbSummary) summary = write_page(watch);
        if (summary)
            ojb_notify(summary, OJB_NOTIFY_CULPRIT, NULL, watch->observer);
    }
}

static void on_note(OjbNoteKind kind, const char *text, void *data)
{
    Watch *watch = data;

    ojb_observer_note(watch->observer, kind, "%s", text);
    if (kind == OJB_NOTE_FINDING)
        watch->page_due = 0;
}

static void on_progress(const OjbProgress *progress, void *data)
{
    Watch *watch = data;

    if (watch->observer && watch->observer->progress)
        watch->observer->progress(progress, watch->observer->data);
    ojb_member_set_text(&watch->step, progress->step);
    watch->expected = progress->expected;
    announce_culprits(watch);
    if (ojb_clock() < watch->page_due)
        return;
    if (!watch->session->result->failure)
        ojb_details_quote_failure(watch->session);
    ojb_summary_free(write_page(watch));
}

static void finish(Watch *watch)
{
    OjbSession *session = watch->session;
    g_autoptr(GError) error = NULL;

    g_clear_pointer(&watch->step, g_free);
    announce_culprits(watch);
    add_details(watch);
    if (!ojb_session_save(session, &error))
        warn_once(watch, error);
    g_autoptr(OjbSummary) summary = write_page(watch);
    if (!summary)
        return;
    const OjbCulprit *culprit = summary->culprit;
    const OjbStage until = session->request->until;
    const bool cut_short = culprit && until > OJB_STAGE_COMMIT &&
                           !ojb_result_stage_has_ended(summary->result, culprit, until);
    const bool ended = !watch->cause && !cut_short && ojb_result_has_ended(summary->result);
    ojb_notify(summary, ended ? OJB_NOTIFY_ENDED : OJB_NOTIFY_STOPPED, watch->cause,
               watch->observer);
}

bool ojb_watch_drive(OjbSession *session, OjbDriver driver, const OjbObserver *observer,
                     GError **error)
{
    Watch watch = {session, observer, .expected = NAN};
    GError *cause = NULL;

    if (session->missing_secret && strchr(session->missing_secret, '.'))
        return ojb_fail_usage(error,
                              "the value of %s is secret, so session %u has not stored it: give it "
                              "again, with --var or --recipe",
                              session->missing_secret, session->id);
    if (session->missing_secret)
        return ojb_fail_usage(error,
                              "the recipe of session %u holds the value of $%s, which is secret "
                              "and was not stored: set that variable",
                              session->id, session->missing_secret);
    const bool ended = driver(session, &(OjbObserver){on_note, on_progress, &watch}, &cause);
    watch.cause = cause;
    finish(&watch);
    if (!ended)
        g_propagate_error(error, cause);
    return ended;
}

void ojb_watch_write_page(OjbSession *session, const OjbObserver *observer)
{
    ojb_summary_free(write_page(&(Watch){session, observer, .expected = NAN}));
}
