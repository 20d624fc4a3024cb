#include "suite.h"

#include "../../../src/triage/onset.h"

#define MOST_NIGHTS 64

/* A night is '.' for a pass, 'F' for a failure, 'f' for a failure whose three reruns passed. */
static unsigned read_nights(const char *history, OjbTally *nights)
{
    for (unsigned i = 0; history[i]; i++) {
        nights[i].failures = history[i] == 'F' || history[i] == 'f';
        nights[i].passes = history[i] == 'f' ? 3 : history[i] == '.';
    }
    return (unsigned)strlen(history);
}

static const struct {
    const char *history;
    OjbOnsetKind kind;
    unsigned good;
    unsigned last_pass;
    unsigned first_failure;
} histories[] = {
    {"....", OJB_ONSET_NONE},
    {"..FFF.", OJB_ONSET_NONE},
    {"..F...", OJB_ONSET_NONE},
    {"..F.F..........", OJB_ONSET_NONE},
    {"FFFF", OJB_ONSET_OLD},
    {".F.....F....F", OJB_ONSET_OLD},
    {"....F", OJB_ONSET_NEW, 3, 3, 4},
    {"...  FF F ", OJB_ONSET_NEW, 2, 2, 5},
    {"F..........FF", OJB_ONSET_NEW, 10, 10, 11},
    {".F...F....FFFF", OJB_ONSET_NEW, 9, 9, 10},
    {".FFF......FF", OJB_ONSET_NEW, 9, 9, 10},
    {"............F.F.F", OJB_ONSET_NEW, 5, 11, 12},
    {"....F.F.", OJB_ONSET_NEW, 0, 3, 4},
    {"......F...F", OJB_ONSET_NEW, 0, 5, 6},
    {"......f", OJB_ONSET_NEW, 0, 5, 6},
};

START_TEST(history_gives_the_ends)
{
    OjbTally nights[MOST_NIGHTS] = {0};
    const OjbOnset onset = ojb_onset_find(nights, read_nights(histories[_i].history, nights));

    ck_assert_int_eq(onset.kind, histories[_i].kind);
    if (onset.kind != OJB_ONSET_NEW)
        return;
    ck_assert_uint_eq(onset.good, histories[_i].good);
    ck_assert_uint_eq(onset.last_pass, histories[_i].last_pass);
    ck_assert_uint_eq(onset.first_failure, histories[_i].first_failure);
}
END_TEST

START_TEST(widening_doubles_until_an_older_failure)
{
    OjbTally nights[MOST_NIGHTS] = {0};

    read_nights(".F..... .F", nights);
    ck_assert_uint_eq(ojb_onset_widen(nights, 9, 8), 6);
    ck_assert_uint_eq(ojb_onset_widen(nights, 9, 6), 3);
    ck_assert_uint_eq(ojb_onset_widen(nights, 9, 3), 2);
    ck_assert_uint_eq(ojb_onset_widen(nights, 9, 2), 2);
}
END_TEST

void ojb_test_add(TCase *tests)
{
    tcase_add_loop_test(tests, history_gives_the_ends, 0, G_N_ELEMENTS(histories));
    tcase_add_test(tests, widening_doubles_until_an_older_failure);
}
