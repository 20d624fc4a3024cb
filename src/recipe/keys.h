#pragma once

/* The one description of a recipe's keys, from which checks, structs and the schema all follow. */

#include "ojbisect/recipe/recipe.h"

/* What stands under a key, and what it becomes. */
typedef enum {
    OJB_SHAPE_ONE,     /* a value, or a section if the key has `keys` too */
    OJB_SHAPE_LIST,    /* values, or just one: a GStrv */
    OJB_SHAPE_PAIRS,   /* names with values: a GPtrArray of OjbPair */
    OJB_SHAPE_LISTS,   /* names with lists of values; never stored */
    OJB_SHAPE_SECTION, /* `keys`, whose offsets count from this key's */
    OJB_SHAPE_NAMED,   /* names with sections: a GPtrArray of structs that start with the name */
    OJB_SHAPE_RECORDS, /* a list of sections: a GPtrArray of structs */
} OjbShape;

/* Those before OJB_VALUE_FLAG are stored as text. */
typedef enum {
    OJB_VALUE_TEXT, /* not blank */
    OJB_VALUE_ANY,
    OJB_VALUE_NAME,
    OJB_VALUE_ENV_NAME,
    OJB_VALUE_TARGET,
    OJB_VALUE_SLUG,
    OJB_VALUE_REF,
    OJB_VALUE_HOST,
    OJB_VALUE_PATTERN,
    OJB_VALUE_METRIC,
    OJB_VALUE_FILE,     /* made absolute */
    OJB_VALUE_INSIDE,   /* a path that stays in the workspace */
    OJB_VALUE_URL,      /* http or https */
    OJB_VALUE_LOCATION, /* a URL that git takes, or a file */
    OJB_VALUE_PREBUILT,
    OJB_VALUE_FLAG,     /* bool */
    OJB_VALUE_CHOICE,   /* an enum */
    OJB_VALUE_COUNT,    /* unsigned */
    OJB_VALUE_SIZE,     /* uint64_t */
    OJB_VALUE_DURATION, /* double */
    OJB_VALUE_FRACTION, /* double */
} OjbValue;

/* The offset of a key that is only checked. */
#define OJB_UNSTORED SIZE_MAX

/* Lists of keys end with one that has no name. */
typedef struct OjbKey {
    const char *name;
    size_t offset;
    const char *help;
    const char *fallback; /* the default, as a user would write it */
    OjbShape shape;
    OjbValue value;
    OjbValue names; /* of a map's entries */
    bool required;
    bool takes_vars;    /* ${NAME} is replaced */
    bool positive;      /* 0 is refused */
    bool confidence;    /* above 0.5 and below 1 */
    unsigned max;       /* of a count */
    unsigned executors; /* bits of the OjbExecutorKinds that take it; 0 for all */
    const char *const *choices;
    const struct OjbKey *keys;
    const struct OjbKey *more_keys;
    size_t size; /* of a record */
} OjbKey;

extern const OjbKey ojb_recipe_key; /* the section that is the whole recipe */
extern const OjbKey ojb_executor_key;
extern const char *const ojb_executor_names[];

/* A section's keys in order; NULL after the last. */
const OjbKey *ojb_key_at(const OjbKey *section, unsigned index);
const OjbKey *ojb_key_find(const OjbKey *section, const char *name);
