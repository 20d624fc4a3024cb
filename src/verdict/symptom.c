#include "ojbisect/verdict/symptom.h"

#include "ojbisect/base/text.h"

#include "sighting.h"

const char *const ojb_symptom_kind_names[] = {"unknown",  "crash",   "assert", "exception",
                                              "mismatch", "timeout", "perf",   NULL};

static const struct {
    const char *key;
    long offset;
} members[] = {
    {"vm_state", G_STRUCT_OFFSET(OjbSymptom, vm_state)},
    {"method", G_STRUCT_OFFSET(OjbSymptom, method)},
    {"exception", G_STRUCT_OFFSET(OjbSymptom, exception)},
    {"cause", G_STRUCT_OFFSET(OjbSymptom, cause)},
    {"detail", G_STRUCT_OFFSET(OjbSymptom, detail)},
};

#define MEMBER(symptom, i) G_STRUCT_MEMBER(char *, symptom, members[i].offset)

OjbSymptom *ojb_symptom_new(OjbSymptomKind kind)
{
    OjbSymptom *symptom = g_new0(OjbSymptom, 1);

    symptom->kind = kind;
    return symptom;
}

OjbSymptom *ojb_symptom_copy(const OjbSymptom *symptom)
{
    OjbSymptom *copy = ojb_symptom_new(symptom->kind);

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        MEMBER(copy, i) = g_strdup(MEMBER(symptom, i));
    return copy;
}

void ojb_symptom_free(OjbSymptom *symptom)
{
    for (size_t i = 0; symptom && i < G_N_ELEMENTS(members); i++)
        g_free(MEMBER(symptom, i));
    g_free(symptom);
}

char *ojb_symptom_signature(const OjbSymptom *symptom)
{
    GString *text = g_string_new(ojb_symptom_kind_names[symptom->kind]);

    if (symptom->kind == OJB_SYMPTOM_EXCEPTION && symptom->exception) {
        g_string_append_printf(text, " %s", symptom->exception);
        if (symptom->cause)
            g_string_append_printf(text, " caused by %s", symptom->cause);
        else if (symptom->detail && ojb_exception_is_vague(symptom->exception))
            g_string_append_printf(text, ": %s", symptom->detail);
    } else if (symptom->vm_state && (symptom->kind == OJB_SYMPTOM_CRASH || !symptom->detail)) {
        g_string_append_printf(text, " vmState=%s", symptom->vm_state);
    } else if (symptom->detail && symptom->kind != OJB_SYMPTOM_TIMEOUT) {
        g_string_append_printf(text, " %s", symptom->detail);
    }
    return g_string_free(text, FALSE);
}

json_t *ojb_symptom_to_json(const OjbSymptom *symptom)
{
    json_t *object = json_pack("{ss}", "kind", ojb_symptom_kind_names[symptom->kind]);

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        if (MEMBER(symptom, i))
            json_object_set_new(object, members[i].key, ojb_json_text(MEMBER(symptom, i)));
    }
    return object;
}

OjbSymptom *ojb_symptom_from_json(const json_t *json)
{
    if (!json_is_object(json))
        return NULL;
    const int kind = ojb_text_index(ojb_json_get_text(json, "kind"), ojb_symptom_kind_names);
    OjbSymptom *symptom = ojb_symptom_new((OjbSymptomKind)MAX(kind, 0));

    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        MEMBER(symptom, i) = g_strdup(ojb_json_get_text(json, members[i].key));
    return symptom;
}
