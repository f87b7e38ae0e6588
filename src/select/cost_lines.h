// A profile's `cost.NAME = x` and `family.NAME = a, b, c, d, e` lines.
#ifndef TW_SELECT_COST_LINES_H
#define TW_SELECT_COST_LINES_H

#include "base/lines.h"
#include "base/text.h"
#include "select/costs.h"

// Within these, no estimate overflows.
#define TW_LEAST_COST 1e-12F
#define TW_MOST_COST 1e12F

bool tw_is_cost_key(tw_slice key);
tw_status tw_costs_parse_line(tw_slice key, tw_slice values, tw_profile *profile, tw_error *error);

bool tw_profile_has_costs(const tw_profile *profile);
void tw_costs_format(const tw_profile *profile, tw_text *text);  // those that it has

bool tw_find_family(tw_slice name, tw_family *family);

#endif
