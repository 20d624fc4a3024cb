#include "ojbisect/base/secrets.h"
#include "ojbisect/base/signals.h"
#include "ojbisect/base/units.h"
#include "ojbisect/cli/output.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1
#define REPEAT_SECONDS 60
#define SILENCE_SECONDS 90

/* There is one standard error, so there is one of these. */
static struct {
    bool quiet;
    bool terminal;
    bool colour;
    bool drawn;
    double shown_at;
    GHashTable *steps; /* that were shown */
} display;

/* Cloning, downloading and copying report no progress, so a timer shows that we are alive. */
static void break_silence(int number G_GNUC_UNUSED)
{
    static const char line[] = "\r\033[Kstill working\n";
    const size_t skipped = display.terminal ? 0 : strlen("\r\033[K");
    const int former = errno;

    (void)!write(STDERR_FILENO, line + skipped, sizeof line - 1 - skipped);
    alarm(SILENCE_SECONDS);
    errno = former;
}

static void start_silence(void)
{
    alarm(display.quiet ? 0 : SILENCE_SECONDS);
}

void ojb_display_clear(void)
{
    if (display.drawn)
        fputs("\r\033[K", stderr);
    display.drawn = false;
    /* A result or a question follows, and "still working" would be wrong after it. */
    alarm(0);
}

static void show_note(OjbNoteKind kind, const char *text, void *data G_GNUC_UNUSED)
{
    static const char *const colours[] = {[OJB_NOTE_STEP] = "\033[0m",
                                          [OJB_NOTE_WARNING] = "\033[33m",
                                          [OJB_NOTE_FINDING] = "\033[1m"};

    if (display.quiet && kind != OJB_NOTE_WARNING)
        return;
    g_autofree char *plain = ojb_secrets_plain(text);
    ojb_display_clear();
    fflush(stdout);
    fprintf(stderr, "%s%s%s%s\n", display.colour ? colours[kind] : "",
            kind == OJB_NOTE_WARNING ? "warning: " : "", plain, display.colour ? "\033[0m" : "");
    start_silence();
}

static char *describe(const OjbProgress *progress)
{
    g_autoptr(GString) figures = g_string_new(NULL);
    g_autofree char *spent = ojb_duration_format(progress->spent);

    if (ojb_tally_runs(progress->tally) > 1)
        g_string_append_printf(figures, "%u of %u runs failed, ", progress->tally.failures,
                               ojb_tally_runs(progress->tally));
    if (progress->suspects > 1)
        g_string_append_printf(figures, "%u suspects left, ", progress->suspects);
    g_string_append_printf(figures, "%s so far", spent);
    if (!isnan(progress->expected)) {
        g_autofree char *expected = ojb_duration_format(progress->expected);

        g_string_append_printf(figures, ", about %s to go", expected);
    }
    /* A narrow terminal cuts off the end of the line, so the figures come first there. */
    g_autofree char *line =
        display.terminal ? g_strdup_printf("%s: %s", figures->str, progress->step)
                         : g_strdup_printf("[%s] %s (%s)", ojb_stage_purpose(progress->stage),
                                           progress->step, figures->str);
    return g_strdelimit(ojb_secrets_plain(line), "\n\t", ' ');
}

static void show_progress(const OjbProgress *progress, void *data G_GNUC_UNUSED)
{
    const double pause = display.terminal ? REDRAW_SECONDS : REPEAT_SECONDS;

    /* A search goes back and forth between a few steps, which would flood a log. */
    if (!g_hash_table_add(display.steps, g_strdup(progress->step)) &&
        ojb_clock() < display.shown_at + pause)
        return;
    display.shown_at = ojb_clock();
    start_silence();

    g_autofree char *line = describe(progress);
    if (!display.terminal) {
        fprintf(stderr, "%s\n", line);
        return;
    }
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    g_autofree char *cut = g_utf8_substring(
        line, 0, MIN(g_utf8_strlen(line, -1), size.ws_col > 1 ? size.ws_col - 1 : 79));
    fprintf(stderr, "\r%s\033[K", cut);
    display.drawn = true;
}

OjbObserver ojb_display_start(bool quiet)
{
    const char *no_colour = g_getenv("NO_COLOR");

    display.quiet = quiet;
    if (!display.steps)
        display.steps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    display.terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    display.colour = display.terminal && !(no_colour && *no_colour);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = break_silence, .sa_flags = SA_RESTART},
              NULL);
    start_silence();
    return (OjbObserver){.note = show_note, .progress = quiet ? NULL : show_progress};
}
