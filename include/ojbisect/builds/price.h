#pragma once

/*
 * What an incremental build will cost, from the files that differ. A file costs no more than the
 * fastest build in which it changed, and a build as much as its most expensive file. `prices` is a
 * JSON object from paths to seconds.
 */

#include "ojbisect/base/json.h"

void ojb_prices_learn(json_t *prices, GStrv changed, double seconds);
/* A file that was never measured costs the mean of those with its ending. NAN if there are none. */
double ojb_prices_predict(json_t *prices, GStrv changed);
