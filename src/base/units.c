#include "ojbisect/base/units.h"

#include "ojbisect/base/text.h"

#include <math.h>

typedef struct {
    const char *spellings[6];
    double factor;
} Unit;

static const Unit time_units[] = {
    {{"ms"}, 0.001},
    {{"s", "sec", "secs", "second", "seconds"}, 1},
    {{"m", "min", "mins", "minute", "minutes"}, 60},
    {{"h", "hr", "hrs", "hour", "hours"}, 3600},
    {{"d", "day", "days"}, 86400},
    {{NULL}, 0},
};

static const Unit size_units[] = {
    {{"b"}, 1},
    {{"k", "kb", "kib"}, 0x1p10},
    {{"m", "mb", "mib"}, 0x1p20},
    {{"g", "gb", "gib"}, 0x1p30},
    {{"t", "tb", "tib"}, 0x1p40},
    {{NULL}, 0},
};

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

/* Decimal only: strtod alone would also take signs, hex, "inf" and "nan". */
static bool take_number(const char **text, double *value)
{
    const char *start = skip_blanks(*text);
    const size_t length = strspn(start, "0123456789.");
    g_autofree char *digits = g_strndup(start, length);
    char *end = NULL;

    *value = g_ascii_strtod(digits, &end);
    *text = skip_blanks(start + length);
    return length > 0 && *end == '\0' && *value < 1e18;
}

static double take_unit(const char **text, const Unit *units)
{
    size_t length = 0;

    while (g_ascii_isalpha((*text)[length]))
        length++;
    g_autofree char *word = g_ascii_strdown(*text, (gssize)length);
    *text = skip_blanks(*text + length);
    while (units->factor > 0 && ojb_text_index(word, units->spellings) < 0)
        units++;
    return units->factor;
}

/* A bare number, or a sum of numbers with units. */
static bool parse_quantity(const char *text, const Unit *units, double *total)
{
    *total = 0;
    for (bool first = true; first || *text; first = false) {
        double value = 0;

        if (!take_number(&text, &value))
            return false;
        const double factor = first && !*text ? 1 : take_unit(&text, units);
        if (factor == 0)
            return false;
        *total += value * factor;
    }
    return *total < 1e18;
}

bool ojb_duration_parse(const char *text, double *seconds, GError **error)
{
    double total = 0;

    if (!parse_quantity(text, time_units, &total))
        return ojb_fail_usage(error, "invalid duration '%s': expected one like 90s, 20m or 1h30m",
                              text);
    *seconds = total;
    return true;
}

bool ojb_size_parse(const char *text, uint64_t *bytes, GError **error)
{
    double total = 0;

    if (!parse_quantity(text, size_units, &total))
        return ojb_fail_usage(error, "invalid size '%s': expected one like 500M or 50G", text);
    *bytes = (uint64_t)total;
    return true;
}

bool ojb_fraction_parse(const char *text, double *fraction, GError **error)
{
    const char *rest = text;
    double part = 0;
    double whole = 1;
    bool valid = take_number(&rest, &part);

    if (*rest == '%') {
        whole = 100;
        rest = skip_blanks(rest + 1);
    } else if (*rest == '/' || g_str_has_prefix(rest, "in")) {
        rest += *rest == '/' ? 1 : 2;
        valid = valid && take_number(&rest, &whole);
    }
    if (!valid || *rest || whole == 0 || part > whole)
        return ojb_fail_usage(
            error, "invalid fraction '%s': expected one from 0 to 1, like 0.05, 5%% or 1/20", text);
    *fraction = part / whole;
    return true;
}

bool ojb_count_parse(const char *text, unsigned min, unsigned max, unsigned *count, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    guint64 value = 0;

    if (!g_ascii_string_to_unsigned(trimmed, 10, min, max, &value, NULL))
        return ojb_fail_usage(error, "invalid number '%s': expected %u to %u", text, min, max);
    *count = (unsigned)value;
    return true;
}

char *ojb_duration_format(double seconds)
{
    const double minutes = round(seconds / 60);
    const double hours = round(seconds / 3600);

    if (seconds < 9.95)
        return g_strdup_printf("%.1fs", seconds);
    if (seconds < 99.5)
        return g_strdup_printf("%.0fs", seconds);
    if (minutes < 60)
        return g_strdup_printf("%.0fm", minutes);
    if (hours < 48)
        return g_strdup_printf("%.0fh%02.0fm", floor(minutes / 60), fmod(minutes, 60));
    return g_strdup_printf("%.0fd%.0fh", floor(hours / 24), fmod(hours, 24));
}

char *ojb_size_format(uint64_t bytes)
{
    double value = (double)bytes;
    const char *unit = "BKMGT";

    for (; value >= 1024 && unit[1]; unit++)
        value /= 1024;
    return g_strdup_printf("%.*f%c", value < 10 && *unit != 'B', value, *unit);
}

char *ojb_percent_format(double fraction)
{
    if (fraction >= 0.9995)
        return g_strdup(">99.9%");
    if (fraction > 0 && fraction < 0.0005)
        return g_strdup("<0.1%");
    return g_strdup_printf("%.1f%%", 100 * fraction);
}
