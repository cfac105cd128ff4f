#include "server/commands/command.h"

#include "core/log.h"

void reply_text(caller to, rich_text text)
{
    if (to.id == 0) {
        g_autofree char *words = text_words(text);
        log_info("%s", words);
        return;
    }
    player *who = server_player(to.srv, to.id);
    if (who)
        player_tell(who, text);
}

void reply(caller to, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    reply_text(to, PLAIN_TEXT(message));
}

void reply_error(caller to, const char *message)
{
    /* An error's text may have been cut short within a letter. */
    g_autofree char *sentence = text_printable(message);
    /* A name such as slope_deg or walk-2.gpx must stay as it is typed. */
    if (strcspn(sentence, "_.0123456789") >= strcspn(sentence, " "))
        sentence[0] = g_ascii_toupper(sentence[0]);
    reply_text(to, RICH_TEXT({.words = sentence, .colour = "red"}));
}

const char *caller_name(const command_call *call)
{
    return call->who ? call->who->profile.name : CONSOLE_NAME;
}

static player_rank rank_of(server *srv, const char *name)
{
    const player *who = server_player_named(srv, name);
    if (who)
        return who->rank;
    const GPtrArray *operators = server_list(srv, LIST_OPERATORS);
    for (guint i = 0; i < operators->len; i++) {
        const access_entry *entry = operators->pdata[i];
        if (g_ascii_strcasecmp(entry->name, name) == 0)
            return entry->rank;
    }
    return RANK_PLAYER;
}

bool call_may_act_on(const command_call *call, const char *name, error *err)
{
    return rank_of(call->from.srv, name) <= call->rank ||
           error_set(err, "%s has a higher level than you", name);
}
