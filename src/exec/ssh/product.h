#pragma once

/* Keeps a host's copy of a product as it was sent, since all runs there share it. */

#include "remote_job.h"

/* The name, in a job's folder, of the files that are only there to be sent. */
#define OJB_SSH_STAGED "staged"

/*
 * Appends the calls that make job->copy on the host, once the job's files are there. The files that
 * the copy needs in another form are put into the job's folder, so call it before that is sent.
 */
OJB_MUST_CHECK bool ojb_ssh_add_private_copy(const OjbRemoteJob *remote, GString *script,
                                             GError **error);
/* Appends the calls that report, after a run, whether the product has changed. */
void ojb_ssh_add_product_check(const OjbRemoteJob *remote, GString *script);
