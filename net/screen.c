#include "net/screen.h"

#include <math.h>

typedef enum { BAR_ADD, BAR_REMOVE, BAR_PROGRESS, BAR_TITLE } bar_action;

void send_chat(outbox *out, rich_text text)
{
    buffer *body = packet_begin(out, PLAY_OUT_SYSTEM_CHAT);
    put_text(body, text);
    buffer_put_u8(body, false); /* not in the action bar */
    packet_end(out);
}

void send_action_bar(outbox *out, rich_text text)
{
    put_text(packet_begin(out, PLAY_OUT_SET_ACTION_BAR_TEXT), text);
    packet_end(out);
}

static buffer *bar_packet(outbox *out, uuid bar, bar_action action)
{
    buffer *body = packet_begin(out, PLAY_OUT_BOSS_EVENT);
    put_uuid(body, bar);
    put_varint(body, action);
    return body;
}

static void put_progress(buffer *body, float progress)
{
    buffer_put_f32(body, fminf(fmaxf(progress, 0), 1));
}

void send_boss_bar_add(outbox *out, uuid bar, rich_text title, float progress, bar_colour colour)
{
    buffer *body = bar_packet(out, bar, BAR_ADD);
    put_text(body, title);
    put_progress(body, progress);
    put_varint(body, colour);
    put_varint(body, 0);    /* no notches */
    buffer_put_u8(body, 0); /* no fog, music or darkness */
    packet_end(out);
}

void send_boss_bar_update(outbox *out, uuid bar, rich_text title, float progress)
{
    put_progress(bar_packet(out, bar, BAR_PROGRESS), progress);
    packet_end(out);
    put_text(bar_packet(out, bar, BAR_TITLE), title);
    packet_end(out);
}

void send_boss_bar_remove(outbox *out, uuid bar)
{
    bar_packet(out, bar, BAR_REMOVE);
    packet_end(out);
}

#define SIDEBAR_OBJECTIVE "terrablock"

typedef enum { OBJECTIVE_ADD, OBJECTIVE_REMOVE } objective_action;

static buffer *objective_packet(outbox *out, objective_action action)
{
    buffer *body = packet_begin(out, PLAY_OUT_SET_OBJECTIVE);
    put_string(body, SIDEBAR_OBJECTIVE);
    buffer_put_u8(body, (uint8_t)action);
    return body;
}

void send_sidebar(outbox *out, rich_text title)
{
    enum { SIDEBAR_SLOT = 1 };
    buffer *body = objective_packet(out, OBJECTIVE_ADD);
    put_text(body, title);
    put_varint(body, 0);        /* numbers, not hearts */
    buffer_put_u8(body, false); /* no format for them */
    packet_end(out);
    body = packet_begin(out, PLAY_OUT_SET_DISPLAY_OBJECTIVE);
    put_varint(body, SIDEBAR_SLOT);
    put_string(body, SIDEBAR_OBJECTIVE);
    packet_end(out);
}

/* Lines are scores, the highest on top, shown as a fixed text. */
void send_sidebar_line(outbox *out, int line, rich_text left, rich_text right)
{
    enum { LINES = 15, FIXED_FORMAT = 2 };
    buffer *body = packet_begin(out, PLAY_OUT_SET_SCORE);
    put_string(body, (const char[]){'.', (char)('a' + line), '\0'});
    put_string(body, SIDEBAR_OBJECTIVE);
    put_varint(body, LINES - line);
    buffer_put_u8(body, true);
    put_text(body, left);
    buffer_put_u8(body, true);
    put_varint(body, FIXED_FORMAT);
    put_text(body, right);
    packet_end(out);
}

void send_sidebar_removal(outbox *out)
{
    objective_packet(out, OBJECTIVE_REMOVE);
    packet_end(out);
}

bool read_chat(reader *in, char message[STRING_SIZE(CHAT_MAX_UNITS)])
{
    read_string(in, message, CHAT_MAX_UNITS); /* what follows is for signing */
    return !in->failed;
}
