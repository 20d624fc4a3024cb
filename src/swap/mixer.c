#include "mixer.h"

#include "inputs.h"
#include "ojbisect/base/text.h"
#include "ojbisect/builds/prebuilt.h"

static unsigned count_taken(const OjbMixer *mixer, const bool *taken)
{
    unsigned count = 0;

    for (unsigned i = 0; i < mixer->difference->files->len; i++)
        count += taken[i];
    return count;
}

/* Whether it is one of the two products. */
static bool is_whole(const OjbMixer *mixer, const bool *taken)
{
    const unsigned count = count_taken(mixer, taken);

    return count == 0 || count == mixer->difference->files->len;
}

static char *name_of(const OjbMixer *mixer, const bool *taken)
{
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)taken,
                                                        mixer->difference->files->len);

    return g_strndup(hash, 12);
}

bool *ojb_mixer_end(const OjbMixer *mixer, bool bad)
{
    bool *taken = g_new(bool, mixer->difference->files->len);

    for (unsigned i = 0; i < mixer->difference->files->len; i++)
        taken[i] = bad;
    return taken;
}

bool ojb_mixer_describe(const OjbMixer *mixer, const bool *taken, OjbRunSpec *subject,
                        GError **error)
{
    const unsigned count = count_taken(mixer, taken);
    g_autofree char *name = name_of(mixer, taken);

    subject->product = g_build_filename(mixer->folder, name, NULL);
    if (is_whole(mixer, taken))
        subject->label = g_strdup(count ? "the bad product" : "the good product");
    else
        subject->label =
            g_strdup_printf("mix %.6s with %u bad file%s", name, count, ojb_text_plural(count));
    return ojb_difference_mix(mixer->difference, taken, subject->product, error);
}

static bool try_start(OjbMixer *mixer, const bool *taken, bool *starts, GError **error)
{
    g_autofree char *name = name_of(mixer, taken);
    g_autofree char *scratch = g_build_filename(mixer->folder, "start", NULL);
    g_auto(OjbProcessResult) result = {0};
    g_auto(OjbRunSpec) subject = {0};
    void *known = NULL;

    if (g_hash_table_lookup_extended(mixer->starts, name, NULL, &known)) {
        *starts = known != NULL;
        return true;
    }
    if (!ojb_mixer_describe(mixer, taken, &subject, error) ||
        !ojb_prebuilt_start(subject.product, mixer->command, scratch, &result, error))
        return false;
    *starts = result.status == 0;
    g_hash_table_insert(mixer->starts, g_steal_pointer(&name), GINT_TO_POINTER(*starts));
    return true;
}

static bool check_ends(OjbMixer *mixer, GError **error)
{
    g_autofree bool *none = ojb_mixer_end(mixer, false);
    g_autofree bool *all = ojb_mixer_end(mixer, true);
    bool good_starts = false;
    bool bad_starts = false;

    if (!try_start(mixer, none, &good_starts, error) || !try_start(mixer, all, &bad_starts, error))
        return false;
    if (good_starts && bad_starts)
        return true;
    /*
     * Not starting may be the failure that is hunted, or the products may be for another platform.
     */
    ojb_runner_warn(
        mixer->runner,
        "%s fails on the %s product, so a mix of files that does not start cannot be recognized.",
        mixer->command ? "The command of --starts" : "`java -version`",
        good_starts ? "bad" : "good");
    g_clear_pointer(&mixer->starts, g_hash_table_unref);
    return true;
}

bool ojb_mixer_init(OjbMixer *mixer, OjbRunner *runner, const OjbDifference *difference,
                    GError **error)
{
    const OjbSession *session = ojb_runner_session(runner);
    g_autofree char *java = g_build_filename(difference->good, "bin", "java", NULL);

    *mixer = (OjbMixer){runner, difference, ojb_swap_folder(session), session->request->starts};
    if (!mixer->command && !g_file_test(java, G_FILE_TEST_IS_EXECUTABLE))
        return true;
    mixer->starts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return check_ends(mixer, error);
}

void ojb_mixer_clear(OjbMixer *mixer)
{
    g_clear_pointer(&mixer->folder, g_free);
    g_clear_pointer(&mixer->starts, g_hash_table_unref);
}

bool ojb_mixer_judge(OjbMixer *mixer, const bool *taken, OjbRunVerdict *verdict, GError **error)
{
    bool starts = true;

    if (mixer->starts && !try_start(mixer, taken, &starts, error))
        return false;
    if (!starts) {
        ojb_run_verdict_overrule(verdict, OJB_OUTCOME_ERROR, "the mix does not start");
        verdict->trouble = OJB_TROUBLE_SKIP;
    }
    return true;
}

typedef struct {
    OjbMixer *mixer;
    const bool *taken;
} Mix;

static bool describe(void *data, const OjbPoint *point G_GNUC_UNUSED, OjbRunSpec *subject,
                     GError **error)
{
    const Mix *mix = data;

    return ojb_mixer_describe(mix->mixer, mix->taken, subject, error);
}

bool ojb_mixer_sample(OjbMixer *mixer, const bool *taken, const OjbSampling *sampling,
                      OjbSample *sample, GError **error)
{
    const bool whole = is_whole(mixer, taken);
    g_autofree char *hash = name_of(mixer, taken);
    g_autofree char *name = g_strconcat("swap:", whole ? (taken[0] ? "bad" : "good") : hash, NULL);
    const OjbQuestion question = {.name = name,
                                  .describe = describe,
                                  .data = &(Mix){mixer, taken},
                                  .required = whole ? &sampling->point : NULL};

    if (!ojb_runner_sample(mixer->runner, &question, sampling, sample, error))
        return false;
    mixer->erratic |= whole && sample->others > 0;
    return true;
}

bool ojb_mixer_works(OjbMixer *mixer, const bool *taken, bool *works, GError **error)
{
    OjbSample sample = {0};

    if (mixer->starts)
        return try_start(mixer, taken, works, error);
    if (!ojb_mixer_sample(mixer, taken, &(OjbSampling){.runs = 1, .count_others = true}, &sample,
                          error))
        return false;
    *works = sample.tally.passes + sample.tally.failures > 0;
    return true;
}
