#include "ojbisect/base/candidate.h"

OjbCandidate *ojb_candidate_new(void)
{
    return g_new0(OjbCandidate, 1);
}

OjbCandidate *ojb_candidate_copy(const OjbCandidate *candidate)
{
    OjbCandidate *copy = ojb_candidate_new();

    for (unsigned i = 0; i < candidate->count; i++)
        ojb_candidate_set(copy, candidate->pins[i].component, candidate->pins[i].commit);
    return copy;
}

void ojb_candidate_free(OjbCandidate *candidate)
{
    if (!candidate)
        return;
    for (unsigned i = 0; i < candidate->count; i++) {
        g_free(candidate->pins[i].component);
        g_free(candidate->pins[i].commit);
    }
    g_free(candidate->pins);
    g_free(candidate);
}

static OjbPin *find(const OjbCandidate *candidate, const char *component)
{
    for (unsigned i = 0; i < candidate->count; i++) {
        if (strcmp(candidate->pins[i].component, component) == 0)
            return &candidate->pins[i];
    }
    return NULL;
}

void ojb_candidate_set(OjbCandidate *candidate, const char *component, const char *commit)
{
    OjbPin *pin = find(candidate, component);
    char *copy = g_strdup(commit);

    if (!pin) {
        candidate->pins = g_renew(OjbPin, candidate->pins, candidate->count + 1);
        pin = &candidate->pins[candidate->count++];
        *pin = (OjbPin){.component = g_strdup(component)};
    }
    g_free(pin->commit);
    pin->commit = copy;
}

const char *ojb_candidate_get(const OjbCandidate *candidate, const char *component)
{
    const OjbPin *pin = find(candidate, component);

    return pin ? pin->commit : NULL;
}

OjbCandidate *ojb_candidate_parse(const char *text, GError **error)
{
    g_autoptr(OjbCandidate) candidate = ojb_candidate_new();
    g_auto(GStrv) pins = g_strsplit(text, ",", -1);

    for (char **pin = pins; *pin; pin++) {
        g_auto(GStrv) sides = g_strsplit(*pin, "=", 2);

        if (g_strv_length(sides) != 2 || !*g_strstrip(sides[0]) || !*g_strstrip(sides[1]) ||
            find(candidate, sides[0])) {
            ojb_fail_usage(error,
                           "invalid candidate '%s': expected NAME=REV,NAME=REV with each "
                           "name once",
                           text);
            return NULL;
        }
        ojb_candidate_set(candidate, sides[0], sides[1]);
    }
    return g_steal_pointer(&candidate);
}

static char *join(const OjbCandidate *candidate, const char *between, char sign, int digits)
{
    GString *text = g_string_new(NULL);

    for (unsigned i = 0; i < candidate->count; i++)
        g_string_append_printf(text, "%s%s%c%.*s", i ? between : "", candidate->pins[i].component,
                               sign, digits, candidate->pins[i].commit);
    return g_string_free(text, FALSE);
}

char *ojb_candidate_text(const OjbCandidate *candidate)
{
    return join(candidate, ",", '=', -1);
}

char *ojb_candidate_label(const OjbCandidate *candidate)
{
    return join(candidate, ", ", ' ', 10);
}

json_t *ojb_candidate_to_json(const OjbCandidate *candidate)
{
    json_t *object = json_object();

    for (unsigned i = 0; i < candidate->count; i++)
        json_object_set_new(object, candidate->pins[i].component,
                            ojb_json_text(candidate->pins[i].commit));
    return object;
}

OjbCandidate *ojb_candidate_from_json(const json_t *object)
{
    OjbCandidate *candidate = ojb_candidate_new();
    const char *component = NULL;
    json_t *commit = NULL;

    json_object_foreach((json_t *)object, component, commit) {
        if (json_is_string(commit))
            ojb_candidate_set(candidate, component, json_string_value(commit));
    }
    return candidate;
}
