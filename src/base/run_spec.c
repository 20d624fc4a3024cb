#include "ojbisect/base/run_spec.h"

#include "ojbisect/base/files.h"

void ojb_run_spec_clear(OjbRunSpec *spec)
{
    ojb_candidate_free(spec->candidate);
    g_free(spec->product);
    g_free(spec->key);
    g_free(spec->url);
    g_strfreev(spec->options);
    g_strfreev(spec->env);
    g_strfreev(spec->inputs);
    g_strfreev(spec->outputs);
    g_free(spec->placement.host);
    g_free(spec->command);
    g_free(spec->label);
    *spec = (OjbRunSpec){0};
}

OjbRunSpec ojb_run_spec_copy(const OjbRunSpec *spec)
{
    OjbRunSpec copy = *spec;

    copy.candidate = spec->candidate ? ojb_candidate_copy(spec->candidate) : NULL;
    copy.product = g_strdup(spec->product);
    copy.key = g_strdup(spec->key);
    copy.url = g_strdup(spec->url);
    copy.options = g_strdupv(spec->options);
    copy.env = g_strdupv(spec->env);
    copy.inputs = g_strdupv(spec->inputs);
    copy.outputs = g_strdupv(spec->outputs);
    copy.placement.host = g_strdup(spec->placement.host);
    copy.command = g_strdup(spec->command);
    copy.label = g_strdup(spec->label);
    return copy;
}

/* Unset members are left out, so that a member which is added later changes no stored hash. */
static void put(json_t *object, const char *key, json_t *value)
{
    if (json_is_null(value) || json_is_false(value) ||
        (json_is_array(value) && json_array_size(value) == 0))
        json_decref(value);
    else
        json_object_set_new(object, key, value);
}

char *ojb_run_spec_text(const OjbRunSpec *spec, const char *state)
{
    g_autoptr(json_t) json = json_object();

    put(json, "candidate", spec->candidate ? ojb_candidate_to_json(spec->candidate) : json_null());
    put(json, "product", ojb_json_text(ojb_path_within(spec->product, state)));
    put(json, "key", ojb_json_text(spec->key));
    put(json, "url", ojb_json_text(spec->url));
    put(json, "clean", json_boolean(spec->clean));
    put(json, "options", ojb_json_strings((const char *const *)spec->options));
    put(json, "env", ojb_json_strings((const char *const *)spec->env));
    put(json, "inputs", ojb_json_strings((const char *const *)spec->inputs));
    put(json, "outputs", ojb_json_strings((const char *const *)spec->outputs));
    put(json, "host", ojb_json_text(spec->placement.host));
    put(json, "exclusive", json_boolean(spec->placement.exclusive));
    put(json, "quiet", json_boolean(spec->placement.quiet));
    put(json, "load", json_boolean(spec->placement.load));
    put(json, "command", ojb_json_text(spec->command));
    put(json, "cut", spec->cut > 0 ? json_real(spec->cut) : json_null());
    return ojb_json_dump(json);
}

char *ojb_run_spec_hash(const OjbRunSpec *spec, const char *state)
{
    g_autofree char *text = ojb_run_spec_text(spec, state);

    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
