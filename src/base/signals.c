#include "ojbisect/base/signals.h"

#include <math.h>
#include <poll.h>
#include <signal.h>

static volatile sig_atomic_t caught;

static void note(int number)
{
    if (number != SIGPIPE)
        caught = number;
}

void ojb_signals_catch(void)
{
    /* SIGPIPE is handled and not ignored, because children would inherit that. */
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const struct sigaction action = {.sa_handler = note};

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old;

        sigaction(numbers[i], &action, &old);
        if (numbers[i] == SIGHUP && old.sa_handler == SIG_IGN) /* under nohup */
            sigaction(SIGHUP, &old, NULL);
    }
}

int ojb_signals_caught(void)
{
    return caught;
}

bool ojb_signals_check(GError **error)
{
    const char *name = caught == SIGINT ? "SIGINT" : caught == SIGHUP ? "SIGHUP" : "SIGTERM";

    if (caught)
        ojb_error_set(error, OJB_ERROR_INTERRUPTED, "stopped by signal %d (%s)", (int)caught, name);
    return !caught;
}

bool ojb_sleep(double seconds, GError **error)
{
    const double deadline = ojb_clock() + seconds;

    /* It sleeps in short slices, since a signal may come between the check and the wait. */
    while (!caught && ojb_clock() < deadline)
        poll(NULL, 0, (int)ceil(1000 * CLAMP(deadline - ojb_clock(), 0, 0.25)));
    return ojb_signals_check(error);
}

double ojb_clock(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
