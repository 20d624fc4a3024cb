#pragma once

/* Plain structs as JSON. One table of a struct's members drives reading, writing and freeing. */

#include "ojbisect/base/json.h"

/* Each kind names the member's C type, and what a new struct holds there. */
typedef enum {
    OJB_MEMBER_TEXT,    /* char *; NULL */
    OJB_MEMBER_PATH,    /* the same, but stored relative to the state folder if it lies there */
    OJB_MEMBER_TEXTS,   /* GStrv; empty */
    OJB_MEMBER_FLAG,    /* bool; false */
    OJB_MEMBER_ANSWER,  /* OjbAnswer; OJB_UNKNOWN */
    OJB_MEMBER_COUNT,   /* unsigned; 0 */
    OJB_MEMBER_INDEX,   /* int; -1, which means unknown */
    OJB_MEMBER_NUMBER,  /* double; NAN */
    OJB_MEMBER_ENUM,    /* an enum with `names`; 0. The name "" is written as null */
    OJB_MEMBER_INLINE,  /* a struct of `type`, whose members are written beside ours */
    OJB_MEMBER_POINTER, /* a pointer to a struct of `type`; NULL */
    OJB_MEMBER_LIST,    /* a GPtrArray that owns structs of `type`; empty */
} OjbMemberKind;

typedef enum {
    OJB_UNKNOWN,
    OJB_NO,
    OJB_YES,
} OjbAnswer;

typedef struct OjbStructType OjbStructType;

typedef struct {
    const char *key;
    size_t offset;
    OjbMemberKind kind;
    const OjbStructType *type;
    const char *const *names;
    bool internal; /* It is stored, but never printed. */
    bool optional; /* A count of 0 is written as null, and a list is NULL until it is set. */
} OjbMember;

struct OjbStructType {
    size_t size;
    const OjbMember *members; /* The last one has no key. */
    /* A type that has JSON of its own gives these in place of its members. */
    json_t *(*to_json)(const void *value);
    void *(*from_json)(const json_t *json);
    void (*free)(void *value);
};

/* clang-format off */
/* A row of a table. The member's name is its key. */
#define OJB_MEMBER(Struct, member, KIND, ...) \
    {#member, offsetof(Struct, member), OJB_MEMBER_##KIND, __VA_ARGS__}
/* The type of a struct with these rows. */
#define OJB_STRUCT(Struct, ...) {sizeof(Struct), (const OjbMember[]){__VA_ARGS__, {NULL}}}
/* clang-format on */

/* A struct that is made by these functions knows its type, and only ojb_struct_free() frees it. */
void *ojb_struct_new(const OjbStructType *type);
void *ojb_struct_copy(const void *value);
/* `value` may be NULL. */
void ojb_struct_free(void *value);

/* The stored form, with paths relative to `folder` unless that is NULL. */
json_t *ojb_struct_store(const OjbStructType *type, const void *value, const char *folder);
/* Reads the stored form. Members that are missing are as in a new struct. */
void *ojb_struct_load(const OjbStructType *type, const json_t *json, const char *folder);
/* The printed form, which has no internal members. It is JSON null for NULL. */
json_t *ojb_struct_print(const OjbStructType *type, const void *value);

/* Adds a new struct to a list, which it makes if that is NULL, and returns the struct. */
void *ojb_struct_append(const OjbStructType *type, GPtrArray **list);

/* Replaces a text by a copy of another, which may be NULL. */
void ojb_member_set_text(char **member, const char *text);
/* Adds a copy of a text to a list, which may be NULL. */
void ojb_member_add_text(GStrv *list, const char *text);
