#pragma once

/* One `ssh` process, through which a shell on the remote host reads our script. */

#include "ojbisect/recipe/recipe.h"

#include <stdio.h>

/* The start of each line that a function of data/ssh/remote.sh replies with. */
#define OJB_SSH_REPLY "@ojbisect "

typedef struct {
    const char *host;
    FILE *to;   /* the remote shell's input */
    FILE *from; /* its output */
    int errors; /* a file in memory, with what ssh and the shell complained of */
    GPid pid;
} OjbSshConnection;

/* The ssh command that starts the remote shell. */
GStrv ojb_ssh_arguments(const OjbExecutorRecipe *where, const char *host);
/* The functions that every script may call, for the caller to append its calls to. */
GString *ojb_ssh_script_new(void);
/* Appends a space and the word, quoted. */
void ojb_ssh_script_add_word(GString *script, const char *word);

OjbSshConnection *ojb_ssh_open(const OjbExecutorRecipe *where, const char *host, GError **error);
/* Ends the connection, whatever the remote shell is doing. */
void ojb_ssh_close(OjbSshConnection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OjbSshConnection, ojb_ssh_close)

/* A failure to send shows when the next reply is missing. */
void ojb_ssh_send(OjbSshConnection *connection, const char *script);
/* Ends the remote shell's input. */
void ojb_ssh_end_input(OjbSshConnection *connection);
/* Waits for the remote shell's end, and fails unless its status is 0. */
OJB_MUST_CHECK bool ojb_ssh_finish(OjbSshConnection *connection, GError **error);
/* The next reply. If there is none, the error holds the last complaint. */
char *ojb_ssh_reply(OjbSshConnection *connection, GError **error);
