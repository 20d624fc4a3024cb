#include "wording.h"

#include "variants.h"

#include "ojbisect/base/units.h"

static const char *bad_end_of(const OjbTimeline *timeline)
{
    return timeline->find_fix ? "failing end" : "bad end";
}

static void tell_spoiled(const OjbHunter *hunter, const OjbInquiryEvent *event)
{
    static const char consequence[] = "so the results so far are set aside, and the search starts "
                                      "again with clean builds, none of them made during a run";
    g_autofree char *name = ojb_variant_phrase(hunter->timeline, &event->variant, NULL);
    g_autofree char *searched = ojb_tally_phrase(event->searched);
    g_autofree char *tried =
        ojb_tally_runs(event->tried) ? ojb_tally_phrase(event->tried) : g_strdup("was not");

    if (event->verdict != 0)
        ojb_runner_warn(hunter->runner, "%s was called %s, but its clean build %s, %s", name,
                        event->verdict > 0 ? "bad" : "good", tried, consequence);
    else if (ojb_tally_runs(event->searched) > 0)
        ojb_runner_warn(hunter->runner,
                        "%s %s in the search, but its clean build %s. Stale build output, a "
                        "changed product or a busy machine can do that, %s",
                        name, searched, tried, consequence);
    else
        ojb_runner_warn(hunter->runner, "clean builds contradict the search, %s", consequence);
}

static void tell_nominated(const OjbHunter *hunter, OjbSuspect suspect)
{
    const OjbStep *step = ojb_suspect_step(hunter->timeline, suspect);
    g_autofree char *name = ojb_suspect_phrase(hunter->timeline, suspect);
    g_autofree char *url =
        ojb_chain_pull_request_url(&hunter->timeline->chains[suspect.chain], step);

    ojb_observer_note(ojb_runner_observer(hunter->runner), OJB_NOTE_FINDING,
                      "the likeliest %s is %s, not confirmed yet: %s%s%s",
                      hunter->timeline->find_fix ? "fix" : "culprit", name, step->subject,
                      url ? ", " : "", url ? url : "");
}

void ojb_wording_tell(const OjbHunter *hunter, const OjbInquiryEvent *event, bool quietly)
{
    const OjbObserver *observer = ojb_runner_observer(hunter->runner);

    if (event->kind == OJB_EVENT_SPOILED) {
        tell_spoiled(hunter, event);
        return;
    }
    g_autofree char *suspect = ojb_suspect_phrase(hunter->timeline, event->suspect);
    g_autofree char *variant = ojb_variant_phrase(hunter->timeline, &event->variant, NULL);
    if (event->kind == OJB_EVENT_HIDDEN)
        ojb_runner_warn(
            hunter->runner,
            "some builds with %s have the fault but hardly show it, so their passes are set "
            "aside. The failure may depend on the layout of the code",
            suspect);
    else if (quietly)
        return;
    else if (event->kind == OJB_EVENT_NOMINATED)
        tell_nominated(hunter, event->suspect);
    else if (event->kind == OJB_EVENT_DOUBTED)
        ojb_observer_note(observer, OJB_NOTE_STEP,
                          "the clean builds did not confirm %s, so the search goes on", suspect);
    else if (event->kind == OJB_EVENT_REVIEWED)
        ojb_observer_note(observer, OJB_NOTE_STEP,
                          "two builds do not settle the case of %s, so further ones are compared",
                          suspect);
    else if (event->kind == OJB_EVENT_ANOTHER)
        ojb_observer_note(observer, OJB_NOTE_STEP,
                          "the %s fails without %s too, so the search goes on for a further cause",
                          bad_end_of(hunter->timeline), suspect);
    else
        ojb_observer_note(observer, OJB_NOTE_STEP,
                          "%s passes again, so the search goes on from there", variant);
}

static char *result_of(const OjbProof *proof, OjbSide side)
{
    if (proof->called[side] == 0)
        return ojb_tally_phrase(proof->tallies[side]);
    return g_strdup(proof->called[side] > 0 ? "was called bad" : "was called good");
}

/* Such as "the bad end failed 3 of 8 runs, and the good end passed all 9 runs". */
static char *both_sides(const OjbTimeline *timeline, const OjbProof *proof,
                        const OjbSuspect *subject)
{
    g_autofree char *with =
        ojb_variant_phrase(timeline, &proof->pair.sides[OJB_SIDE_WITH], subject);
    g_autofree char *without =
        ojb_variant_phrase(timeline, &proof->pair.sides[OJB_SIDE_WITHOUT], subject);
    g_autofree char *failed = result_of(proof, OJB_SIDE_WITH);
    g_autofree char *passed = result_of(proof, OJB_SIDE_WITHOUT);

    return g_strdup_printf("%s %s, and %s %s", with, failed, without, passed);
}

static const char *limit_of(const OjbHunter *hunter, const OjbCause *cause, bool by_hand)
{
    if (cause->basis != OJB_BASIS_NEIGHBOURS)
        return "";
    if (!by_hand && !ojb_recipe_can_build(hunter->recipe))
        return " The answer rests on these two prebuilt products, since there is no build command.";
    return " The answer rests on these two builds, since the commit could not be tested alone or "
           "reverted at the end of the range.";
}

char *ojb_wording_proof(const OjbHunter *hunter, const OjbCause *cause, bool by_hand)
{
    if (cause->basis == OJB_BASIS_SEARCH)
        return g_strdup_printf("Not confirmed, because %s. The answer rests on the search alone.",
                               by_hand || ojb_hunter_can_test(hunter)
                                   ? "no two builds that differ in this commit could be built "
                                     "from clean and tested"
                                   : "there is no test command");
    g_autofree char *sides = both_sides(hunter->timeline, &cause->proof, &cause->suspect);
    const char *how = ojb_recipe_can_build(hunter->recipe) ? "In clean builds, run in random order"
                                                           : "Run in random order";

    return g_strdup_printf("%s, %s.%s", by_hand ? "In the results that were entered" : how, sides,
                           limit_of(hunter, cause, by_hand));
}

char *ojb_wording_superseded(const OjbHunter *hunter, const OjbCause *cause)
{
    g_autofree char *name = ojb_suspect_phrase(hunter->timeline, cause->suspect);

    return g_strdup_printf("%s brought the same failure earlier, but is not why the %s fails", name,
                           bad_end_of(hunter->timeline));
}

static char *say_hidden(const OjbTimeline *timeline, const OjbCauses *found)
{
    GString *text =
        g_string_new("The failure comes and goes with unrelated commits, so it probably "
                     "depends on the layout of the code, and no commit could be proven.");

    for (unsigned i = 0; i < found->n_likeliest; i++) {
        g_autofree char *name = ojb_suspect_phrase(timeline, found->likeliest[i]);
        g_autofree char *chance = ojb_percent_format(found->likeliest[i].probability);

        g_string_append_printf(text, "%s %s (%s)%s", i ? "," : " Most suspected:", name, chance,
                               i + 1 == found->n_likeliest ? "." : "");
    }
    g_string_append(text,
                    " 'ojbisect provoke' may find a setting under which every build shows it.");
    return g_string_free(text, FALSE);
}

char *ojb_wording_ending(const OjbHunter *hunter, const OjbCauses *found)
{
    g_autofree char *ends = both_sides(hunter->timeline, &found->ends, NULL);

    switch (found->ending) {
    case OJB_ENDING_ENDS_ALIKE:
        return g_strdup_printf("Run in random order, %s.", ends);
    case OJB_ENDING_GONE:
        return g_strdup_printf("The failure has stopped showing: %s. Its cause may have been on "
                               "the machine. If it comes back, resume the hunt.",
                               ends);
    case OJB_ENDING_NOT_CLEAN:
        return g_strdup_printf("The failure does not show in clean builds: the search's product of "
                               "%s in a clean build. The cause lies in how the products were made, "
                               "and 'ojbisect swap' finds the files that differ.",
                               ends);
    case OJB_ENDING_EVERYWHERE:
        return g_strdup_printf("Builds that passed earlier in the hunt now fail: %s. Something on "
                               "the machine has changed. Repair it, and then resume the hunt.",
                               ends);
    case OJB_ENDING_ANY_CHANGE:
        return g_strdup(
            "No commit explains which builds fail. The fault is probably older than the range, and "
            "shows more in some builds than in others.");
    case OJB_ENDING_HIDDEN:
        return say_hidden(hunter->timeline, found);
    case OJB_ENDING_REFUTED:
        return g_strdup("Clean builds confirmed none of the commits that the search suspected.");
    default:
        return NULL;
    }
}
