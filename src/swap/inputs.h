#pragma once

#include "difference.h"
#include "ojbisect/swap/swap.h"

/* The folder of a session's copies and mixes. */
char *ojb_swap_folder(const OjbSession *session);
/* Compares the session's copies. Missing ones are made again, unless the inputs have changed. */
OjbDifference *ojb_swap_compare(const OjbSession *session, const OjbObserver *observer,
                                GError **error);
