/* What the points of a search stand for. */

#include "inquiry.h"

OjbPoint ojb_line_whole_point(const OjbLine *line, OjbPoint point)
{
    for (unsigned c = 0; c < OJB_MAX_CHAINS; c++)
        point.at[c] += line->origin.at[c];
    return point;
}

bool ojb_line_takes_off(const OjbLine *line, OjbSuspect suspect)
{
    for (unsigned i = 0; i < line->n_removed; i++) {
        if (ojb_suspect_equal(line->removed[i], suspect))
            return true;
    }
    return false;
}

bool ojb_line_forces(const OjbLine *line, OjbSuspect suspect)
{
    for (unsigned i = 0; i < line->n_removed; i++) {
        if (line->forced[i] && ojb_suspect_equal(line->removed[i], suspect))
            return true;
    }
    return false;
}

OjbVariant ojb_line_take_off(const OjbLine *line, OjbVariant variant)
{
    for (unsigned i = 0; i < line->n_removed; i++)
        variant = line->forced[i] ? ojb_variant_purged(variant, line->removed[i])
                                  : ojb_variant_without(variant, line->removed[i]);
    return variant;
}

OjbVariant ojb_line_variant(const OjbLine *line, const OjbPoint *point)
{
    return ojb_line_take_off(line, (OjbVariant){ojb_line_whole_point(line, *point)});
}

bool ojb_line_is_first(const OjbLine *line)
{
    return !line->clean && line->n_removed == 0 && ojb_point_depth(&line->origin) == 0;
}
