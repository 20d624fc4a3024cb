#pragma once

/* What a command is, and the arguments that it was given. */

#include "ojbisect/base/observer.h"
#include "ojbisect/recipe/recipe.h"
#include "ojbisect/verdict/symptom.h"

typedef enum {
    OJB_EXIT_OK = 0,
    OJB_EXIT_NO_ANSWER = 1,
    OJB_EXIT_USAGE = 2,
    OJB_EXIT_MACHINE = 3,
} OjbExit;

/* Lists of options end with one that has no name. */
typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* such as "FILE"; NULL if it takes none */
    const char *help;
    const char *key; /* the recipe key that it overrides, if any */
} OjbOption;

typedef struct OjbCli OjbCli;

typedef struct {
    const char *name;
    const char *usage; /* what follows the name */
    const char *summary;
    const char *examples;        /* command lines, each ended by a newline */
    const OjbOption *options[5]; /* lists; ojb_common_options need not be among them */
    bool takes_ranges;           /* --COMPONENT GOOD..BAD */
    unsigned min_words;
    unsigned max_words;
    bool hidden;
    /* May set cli->exit when it succeeds. */
    bool (*run)(OjbCli *cli, GError **error);
} OjbCommand;

struct OjbCli {
    const OjbCommand *command;
    GPtrArray *options; /* of OjbPair, as given; a flag's value is "" */
    GPtrArray *ranges;  /* of OjbPair: the options that can only be components */
    GPtrArray *words;   /* of char *: the other arguments */
    bool json;
    bool quiet;
    OjbObserver observer; /* writes to standard error */
    OjbExit exit;
};

/* The commands that serve one task. Both lists end with an empty entry. */
typedef struct {
    const char *task;
    const OjbCommand *commands[12];
} OjbCommandGroup;

extern const OjbCommandGroup ojb_command_groups[];

/* All commands in the order of the help, as const OjbCommand *. */
GPtrArray *ojb_commands(void);

extern const OjbOption ojb_common_options[]; /* --recipe, --state, --json, --quiet, --help */
extern const OjbOption ojb_test_options[];   /* what to run, and how surely */
extern const OjbOption ojb_hunt_options[];   /* what a hunt over commits adds to those */

/* Fills in `cli` from the arguments after the program's name. Clear it even after a failure. */
OJB_MUST_CHECK bool ojb_cli_parse(OjbCli *cli, char **args, GError **error);
void ojb_cli_clear(OjbCli *cli);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OjbCli, ojb_cli_clear)

/* The last value given for an option, or NULL. */
const char *ojb_cli_value(const OjbCli *cli, const char *name);
/* Leaves *count alone if the option was not given. */
OJB_MUST_CHECK bool ojb_cli_count(const OjbCli *cli, const char *name, unsigned min, unsigned max,
                                  unsigned *count, GError **error);
/* All the options of a command, the common ones last, as const OjbOption *. */
GPtrArray *ojb_command_options(const OjbCommand *command);
/* Fails with a message that offers the nearest option, or the nearest of `others`. */
bool ojb_cli_refuse_option(const OjbCli *cli, const char *name, const char *const *others,
                           GError **error);

/* The recipe of --recipe, or the default one, with the options applied. */
OjbRecipe *ojb_cli_recipe(const OjbCli *cli, GError **error);
/* Applies every given option that has a recipe key. */
OJB_MUST_CHECK bool ojb_cli_override(const OjbCli *cli, OjbRecipe *recipe, GError **error);
/* What --symptom gives, or NULL. */
OjbSymptom *ojb_cli_symptom(const OjbCli *cli);
/* The absolute path of the state folder, which may not exist yet. */
char *ojb_cli_state_path(const OjbCli *cli);
