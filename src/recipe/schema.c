/* The keys as a JSON Schema, for editors, which guess types where the program reads text. */

#include "values.h"

#define NUMBER "\\s*([0-9]+\\.?[0-9]*|\\.[0-9]+)\\s*"
#define QUANTITY(units) "^(" NUMBER "|(" NUMBER "(" units ")\\s*)+)$"

static json_t *section_schema(const OjbKey *section);

static json_t *either(json_t *first, json_t *second)
{
    return json_pack("{s[oo]}", "anyOf", first, second);
}

static json_t *or_null(json_t *schema)
{
    return either(schema, json_pack("{ss}", "type", "null"));
}

static json_t *number_schema(const OjbKey *key, const char *type, const char *pattern)
{
    json_t *schema = json_pack("{s[ss] ss sf}", "type", type, "string", "pattern", pattern,
                               key->positive || key->confidence ? "exclusiveMinimum" : "minimum",
                               key->confidence ? 0.5 : 0.0);

    if (key->value == OJB_VALUE_FRACTION)
        json_object_set_new(schema, key->confidence ? "exclusiveMaximum" : "maximum",
                            json_integer(1));
    if (key->max)
        json_object_set_new(schema, "maximum", json_integer(key->max));
    return schema;
}

static json_t *text_schema(OjbValue kind)
{
    const char *pattern = ojb_value_pattern(kind);

    if (!pattern && kind != OJB_VALUE_ANY)
        pattern = kind == OJB_VALUE_INSIDE ? "^(?!/)(?!(.*/)?\\.(\\.|git)(/|$)).*\\S" : "\\S";
    return json_pack("{s[sss] ss*}", "type", "string", "number", "boolean", "pattern", pattern);
}

static json_t *value_schema(const OjbKey *key)
{
    switch (key->value) {
    case OJB_VALUE_FLAG:
        return either(json_pack("{s[bbii]}", "enum", 1, 0, 1, 0),
                      json_pack("{so}", "enum", ojb_json_strings(ojb_flag_words)));
    case OJB_VALUE_CHOICE:
        return json_pack("{so}", "enum", ojb_json_strings(key->choices));
    case OJB_VALUE_COUNT:
        return number_schema(key, "integer", "^[0-9]+$");
    case OJB_VALUE_SIZE:
        return number_schema(key, "number", QUANTITY("[Bb]|[KkMmGgTt]([Ii]?[Bb])?"));
    case OJB_VALUE_DURATION:
        return number_schema(key, "number",
                             QUANTITY("ms|s|sec(ond)?s?|m|min(ute)?s?|h|hrs?|hours?|d|days?"));
    case OJB_VALUE_FRACTION:
        return number_schema(key, "number", "^" NUMBER "(%\\s*|(/|in)" NUMBER ")?$");
    default:
        /* A value that uses a var cannot be checked until the var is filled in. */
        return key->takes_vars ? either(text_schema(key->value),
                                        json_pack("{ss ss}", "type", "string", "pattern", "\\$\\{"))
                               : text_schema(key->value);
    }
}

static json_t *one_schema(const OjbKey *key)
{
    return key->keys ? either(value_schema(key), section_schema(key)) : value_schema(key);
}

static json_t *array_schema(json_t *item)
{
    return json_pack("{ss so}", "type", "array", "items", item);
}

static json_t *list_schema(const OjbKey *key)
{
    return either(value_schema(key), array_schema(value_schema(key)));
}

static json_t *map_schema(const OjbKey *key, json_t *entry)
{
    return json_pack("{ss so so}", "type", "object", "propertyNames", text_schema(key->names),
                     "additionalProperties", or_null(entry));
}

/* Keys are required only inside lists. Elsewhere a missing key may come from an extended file. */
static json_t *record_schema(const OjbKey *records)
{
    json_t *schema = section_schema(records);
    json_t *required = json_array();

    for (const OjbKey *key = records->keys; key->name; key++) {
        if (key->required)
            json_array_append_new(required, json_string(key->name));
    }
    json_object_set_new(schema, "required", required);
    return schema;
}

static json_t *key_schema(const OjbKey *key)
{
    switch (key->shape) {
    case OJB_SHAPE_ONE:
        return one_schema(key);
    case OJB_SHAPE_LIST:
        return list_schema(key);
    case OJB_SHAPE_PAIRS:
        return map_schema(key, one_schema(key));
    case OJB_SHAPE_LISTS:
        return map_schema(key, list_schema(key));
    case OJB_SHAPE_NAMED:
        return map_schema(key, section_schema(key));
    case OJB_SHAPE_RECORDS:
        return array_schema(record_schema(key));
    default:
        return section_schema(key);
    }
}

static json_t *section_schema(const OjbKey *section)
{
    json_t *properties = json_object();
    const OjbKey *key = NULL;

    for (unsigned i = 0; (key = ojb_key_at(section, i)); i++) {
        json_t *property = or_null(key_schema(key));

        json_object_set_new(property, "description", json_string(key->help));
        if (key->fallback)
            json_object_set_new(property, "default", json_string(key->fallback));
        json_object_set_new(properties, key->name, property);
    }
    return json_pack("{ss so sb}", "type", "object", "properties", properties,
                     "additionalProperties", 0);
}

json_t *ojb_recipe_schema(void)
{
    json_t *schema = json_pack("{ss ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "ojbisect recipe", "description", ojb_recipe_key.help);

    json_object_update_new(schema, section_schema(&ojb_recipe_key));
    return schema;
}
