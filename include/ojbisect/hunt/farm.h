#pragma once

#include "ojbisect/hunt/request.h"

/* Drops the reported ranges of test repositories whose commits a Jenkins test job is not given. */
void ojb_request_fit_farm(OjbRequest *request, const OjbObserver *observer);
/* Adds the archived builds of the job build.nightly, if there is one, to build.prebuilt. */
OJB_MUST_CHECK bool ojb_recipe_add_nightlies(OjbRecipe *recipe, const OjbObserver *observer,
                                             GError **error);
