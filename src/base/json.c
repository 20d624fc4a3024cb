#include "ojbisect/base/json.h"

#include "ojbisect/base/files.h"
#include "ojbisect/base/lines.h"

#include <math.h>

json_t *ojb_json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    return valid ? json_string(valid) : json_null();
}

json_t *ojb_json_strings(const char *const *texts)
{
    json_t *array = json_array();

    for (; texts && *texts; texts++)
        json_array_append_new(array, ojb_json_text(*texts));
    return array;
}

json_t *ojb_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

const char *ojb_json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

double ojb_json_get_number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

unsigned ojb_json_get_count(const json_t *object, const char *key)
{
    return (unsigned)json_integer_value(json_object_get(object, key));
}

GStrv ojb_json_dup_strings(const json_t *object, const char *key)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    const json_t *array = json_object_get(object, key);

    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_is_string(json_array_get(array, i)))
            g_strv_builder_add(texts, json_string_value(json_array_get(array, i)));
    }
    return g_strv_builder_end(texts);
}

char *ojb_json_dump(const json_t *value)
{
    /* GLib allocates with malloc, so the caller may use g_free. */
    return json_dumps(value, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

json_t *ojb_json_read(const char *path, GError **error)
{
    json_error_t problem;
    g_autofree char *text = ojb_lines_read_all(path, error);
    json_t *value = text ? json_loads(text, 0, &problem) : NULL;

    if (text && !value)
        ojb_fail_usage(error, "cannot read '%s' as JSON: %s", path, problem.text);
    return value;
}

bool ojb_json_write(const char *path, const json_t *value, GError **error)
{
    g_autofree char *dump = ojb_json_dump(value);
    g_autofree char *text = g_strconcat(dump, "\n", NULL);

    return ojb_file_write(path, text, error);
}
