#include "server/commands/given_names.h"

#include "core/log.h"

bool given_name_check(const char *name, const char *what, error *err)
{
    return (g_utf8_strlen(name, -1) <= GIVEN_NAME_LETTERS &&
            g_regex_match_simple("^[\\w\\pM.-]+$", name, 0, 0)) ||
           error_set(err, "a %s's name is up to %d letters, digits, dots, dashes and underscores", what,
                     GIVEN_NAME_LETTERS);
}

char *given_name_key(const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_DEFAULT_COMPOSE);
}

void given_name_copy(char out[GIVEN_NAME_SIZE], const char *stored)
{
    g_autofree char *printable = text_printable(stored);
    g_utf8_strncpy(out, printable, GIVEN_NAME_LETTERS);
}
