#include "ojbisect/base/members.h"

#include "ojbisect/base/text.h"

#include <math.h>

/* This header precedes each struct, so that lists and cleanup functions can find its type. */
typedef union {
    const OjbStructType *type;
    max_align_t alignment;
} Header;

typedef struct {
    const char *folder;
    bool printed;
} Form;

static const OjbStructType *type_of(const void *value)
{
    return ((const Header *)value - 1)->type;
}

static void load_members(const OjbStructType *type, void *value, const json_t *object,
                         const char *folder);

static GPtrArray *load_list(const OjbStructType *type, const json_t *array, const char *folder)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(ojb_struct_free);

    for (size_t i = 0; i < json_array_size(array); i++)
        g_ptr_array_add(list, ojb_struct_load(type, json_array_get(array, i), folder));
    return list;
}

static void *load_pointer(const OjbStructType *type, const json_t *json, const char *folder)
{
    if (!json_is_object(json))
        return NULL;
    return type->from_json ? type->from_json(json) : ojb_struct_load(type, json, folder);
}

static void load_member(const OjbMember *member, void *place, const json_t *object,
                        const char *folder)
{
    const json_t *json = json_object_get(object, member->key);
    const char *text = json_string_value(json);
    const bool unset = member->optional && !json_is_array(json);

    switch (member->kind) {
    case OJB_MEMBER_TEXT:
        *(char **)place = g_strdup(text);
        break;
    case OJB_MEMBER_PATH:
        *(char **)place = text && folder ? g_canonicalize_filename(text, folder) : g_strdup(text);
        break;
    case OJB_MEMBER_TEXTS:
        *(GStrv *)place = unset ? NULL : ojb_json_dup_strings(object, member->key);
        break;
    case OJB_MEMBER_FLAG:
        *(bool *)place = json_is_true(json);
        break;
    case OJB_MEMBER_ANSWER:
        *(OjbAnswer *)place = json_is_true(json) ? OJB_YES : json_is_false(json) ? OJB_NO : 0;
        break;
    case OJB_MEMBER_COUNT:
        *(unsigned *)place = (unsigned)json_integer_value(json);
        break;
    case OJB_MEMBER_INDEX:
        *(int *)place = json_is_integer(json) ? (int)json_integer_value(json) : -1;
        break;
    case OJB_MEMBER_NUMBER:
        *(double *)place = json_is_number(json) ? json_number_value(json) : NAN;
        break;
    case OJB_MEMBER_ENUM:
        *(unsigned *)place = (unsigned)MAX(ojb_text_index(text, member->names), 0);
        break;
    case OJB_MEMBER_INLINE:
        load_members(member->type, place, object, folder);
        break;
    case OJB_MEMBER_POINTER:
        *(void **)place = load_pointer(member->type, json, folder);
        break;
    case OJB_MEMBER_LIST:
        *(GPtrArray **)place = unset ? NULL : load_list(member->type, json, folder);
    }
}

static void load_members(const OjbStructType *type, void *value, const json_t *object,
                         const char *folder)
{
    for (const OjbMember *member = type->members; member->key; member++)
        load_member(member, (char *)value + member->offset, object, folder);
}

void *ojb_struct_load(const OjbStructType *type, const json_t *json, const char *folder)
{
    Header *header = g_malloc0(sizeof *header + type->size);

    header->type = type;
    load_members(type, header + 1, json, folder);
    return header + 1;
}

static json_t *write_struct(const OjbStructType *type, const void *value, Form form);

static json_t *write_list(const OjbStructType *type, const GPtrArray *list, Form form)
{
    json_t *array = list ? json_array() : json_null();

    for (unsigned i = 0; list && i < list->len; i++)
        json_array_append_new(array, write_struct(type, list->pdata[i], form));
    return array;
}

static json_t *write_path(const char *path, const char *folder)
{
    const bool inside = path && folder && g_str_has_prefix(path, folder);

    return ojb_json_text(inside && path[strlen(folder)] == '/' ? path + strlen(folder) + 1 : path);
}

static json_t *write_member(const OjbMember *member, const void *place, Form form)
{
    const unsigned *number = place;

    switch (member->kind) {
    case OJB_MEMBER_TEXT:
        return ojb_json_text(*(char *const *)place);
    case OJB_MEMBER_PATH:
        return write_path(*(char *const *)place, form.folder);
    case OJB_MEMBER_TEXTS:
        return *(const GStrv *)place ? ojb_json_strings(*(const char **const *)place) : json_null();
    case OJB_MEMBER_FLAG:
        return json_boolean(*(const bool *)place);
    case OJB_MEMBER_ANSWER:
        return *number == OJB_UNKNOWN ? json_null() : json_boolean(*number == OJB_YES);
    case OJB_MEMBER_COUNT:
        return member->optional && *number == 0 ? json_null() : json_integer(*number);
    case OJB_MEMBER_INDEX:
        return *(const int *)place < 0 ? json_null() : json_integer(*number);
    case OJB_MEMBER_NUMBER:
        return ojb_json_number(*(const double *)place);
    case OJB_MEMBER_ENUM:
        return *member->names[*number] ? json_string(member->names[*number]) : json_null();
    case OJB_MEMBER_INLINE:
        return write_struct(member->type, place, form);
    case OJB_MEMBER_POINTER:
        return write_struct(member->type, *(void *const *)place, form);
    default:
        return write_list(member->type, *(GPtrArray *const *)place, form);
    }
}

static json_t *write_struct(const OjbStructType *type, const void *value, Form form)
{
    if (!value)
        return json_null();
    if (type->to_json)
        return type->to_json(value);

    json_t *object = json_object();
    for (const OjbMember *member = type->members; member->key; member++) {
        if (member->internal && form.printed)
            continue;
        json_t *json = write_member(member, (const char *)value + member->offset, form);
        if (member->kind == OJB_MEMBER_INLINE)
            json_object_update_new(object, json);
        else if (form.printed || !json_is_null(json))
            json_object_set_new(object, member->key, json);
    }
    return object;
}

json_t *ojb_struct_store(const OjbStructType *type, const void *value, const char *folder)
{
    return write_struct(type, value, (Form){.folder = folder});
}

json_t *ojb_struct_print(const OjbStructType *type, const void *value)
{
    return write_struct(type, value, (Form){.printed = true});
}

static void clear_members(const OjbStructType *type, void *value)
{
    for (const OjbMember *member = type->members; member->key; member++) {
        void **place = G_STRUCT_MEMBER_P(value, member->offset);

        if (member->kind == OJB_MEMBER_TEXT || member->kind == OJB_MEMBER_PATH)
            g_free(*place);
        else if (member->kind == OJB_MEMBER_TEXTS)
            g_strfreev(*place);
        else if (member->kind == OJB_MEMBER_INLINE)
            clear_members(member->type, place);
        else if (member->kind == OJB_MEMBER_POINTER && *place)
            (member->type->free ? member->type->free : ojb_struct_free)(*place);
        else if (member->kind == OJB_MEMBER_LIST && *place)
            g_ptr_array_unref(*place);
    }
}

void ojb_struct_free(void *value)
{
    if (!value)
        return;
    clear_members(type_of(value), value);
    g_free((Header *)value - 1);
}

void *ojb_struct_new(const OjbStructType *type)
{
    return ojb_struct_load(type, NULL, NULL);
}

void *ojb_struct_copy(const void *value)
{
    g_autoptr(json_t) json = ojb_struct_store(type_of(value), value, NULL);

    return ojb_struct_load(type_of(value), json, NULL);
}

void *ojb_struct_append(const OjbStructType *type, GPtrArray **list)
{
    void *value = ojb_struct_new(type);

    if (!*list)
        *list = load_list(type, NULL, NULL);
    g_ptr_array_add(*list, value);
    return value;
}

void ojb_member_set_text(char **member, const char *text)
{
    char *copy = g_strdup(text);

    g_free(*member);
    *member = copy;
}

void ojb_member_add_text(GStrv *list, const char *text)
{
    const unsigned count = *list ? g_strv_length(*list) : 0;

    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(text);
    (*list)[count + 1] = NULL;
}
