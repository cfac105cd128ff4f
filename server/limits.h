/* What one client may cost. docs/limits.md states the same figures. */
#pragma once

enum {
    /* Bytes of one packet from a client. */
    GREETING_FRAME_MAX = 1024, /* before it has said what it wants */
    CLIENT_FRAME_MAX = 128 * 1024,
    CLIENT_INFLATED_MAX = 512 * 1024,

    /* Each kibibyte counts as one more packet. The burst covers a connection that stalls and catches up. */
    PACKETS_PER_SECOND = 500,
    PACKET_BURST = 2500,
    CHAT_PER_SECOND = 2,
    CHAT_BURST = 10,
    COMPLETIONS_PER_SECOND = 30, /* the game asks at every key, and a held key repeats this fast */
    COMPLETION_BURST = 60,

    /* Connections that have not been let in yet. */
    PENDING_PER_ADDRESS = 32,
    PENDING_MAX = 512,

    GREETING_TIMEOUT_MS = 10000,
    LOGIN_TIMEOUT_MS = 30000,
    SESSION_TIMEOUT_MS = 8000,
    KEEP_ALIVE_INTERVAL_MS = 10000,
    KEEP_ALIVE_TIMEOUT_MS = 20000,

    /* Bytes that wait for a client to read them: past the first it gets no chunks, past the second it is
       dropped. */
    BACKLOG_PAUSE = 256 * 1024,
    BACKLOG_MAX = 4 * 1024 * 1024,

    LONGEST_MOVE = 256, /* blocks in one packet */
};
