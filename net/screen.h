/* Play packets for chat and for what is drawn over the world. */
#pragma once
#include "net/outbox.h"
#include "net/text.h"
#include "net/wire.h"

enum { CHAT_MAX_UNITS = 256 };

void send_chat(outbox *out, rich_text text);
void send_action_bar(outbox *out, rich_text text);

typedef enum { BAR_PINK, BAR_BLUE, BAR_RED, BAR_GREEN, BAR_YELLOW, BAR_PURPLE, BAR_WHITE } bar_colour;

/* `progress` is from 0 to 1. Only a bar that this client has been given may be updated or removed. */
void send_boss_bar_add(outbox *out, uuid bar, rich_text title, float progress, bar_colour colour);
void send_boss_bar_update(outbox *out, uuid bar, rich_text title, float progress);
void send_boss_bar_remove(outbox *out, uuid bar);

/* There is one sidebar, of up to 15 lines. It must be added before it is given a line or removed. */
void send_sidebar(outbox *out, rich_text title);
void send_sidebar_line(outbox *out, int line, rich_text left, rich_text right);
void send_sidebar_removal(outbox *out);

bool read_chat(reader *in, char message[STRING_SIZE(CHAT_MAX_UNITS)]);
