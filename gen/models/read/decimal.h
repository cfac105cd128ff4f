/* Numbers as survey files write them, by the hundred million. */
#pragma once
#include <glib.h>
#include <stdint.h>

/* Like strtod in the C locale, to within two units of the last place, and several times quicker. */
static inline double decimal_read(const char *text, const char **end)
{
    enum { MOST_DIGITS = 19 };
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                  1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    const char *at = text + (*text == '-');
    uint64_t whole = 0;
    int digits = 0, decimals = 0;
    for (; *at >= '0' && *at <= '9' && digits <= MOST_DIGITS; at++, digits++)
        whole = whole * 10 + (uint64_t)(*at - '0');
    if (*at == '.') {
        for (at++; *at >= '0' && *at <= '9' && digits <= MOST_DIGITS; at++, digits++, decimals++)
            whole = whole * 10 + (uint64_t)(*at - '0');
    }
    if (digits == 0 || digits > MOST_DIGITS || *at == 'e' || *at == 'E')
        return g_ascii_strtod(text, (char **)end);
    *end = at;
    return (*text == '-' ? -(double)whole : (double)whole) / tens[decimals];
}
