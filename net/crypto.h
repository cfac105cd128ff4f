/* The key exchange of online mode, and the signature of a Velocity proxy. */
#pragma once
#include "core/buffer.h"
#include "core/error.h"

enum { SECRET_SIZE = 16, CHALLENGE_SIZE = 4, RSA_BLOCK_SIZE = 128, SESSION_HASH_SIZE = 42 };

/* From the system's generator. */
void random_bytes(void *out, size_t size);

/* Any thread may use it. */
typedef struct server_key server_key;

server_key *server_key_new(error *err);
/* Accepts NULL. */
void server_key_free(server_key *key);
/* DER, as SubjectPublicKeyInfo. */
const buffer *server_key_public(const server_key *key);

typedef struct {
    uint8_t secret[RSA_BLOCK_SIZE], challenge[RSA_BLOCK_SIZE];
} key_answer;

/* Takes milliseconds. Does the same work whatever is wrong with the answer. */
bool server_key_open(server_key *key, const key_answer *answer, const uint8_t challenge[CHALLENGE_SIZE],
                     uint8_t secret[SECRET_SIZE]);

/* The SHA-1 of the bytes as a signed number in hexadecimal, which is how the session service wants it. */
void session_hash(const void *bytes, size_t size, char out[SESSION_HASH_SIZE]);

/* Takes an HMAC-SHA256 from `in`, and tells whether it signs all that follows. */
bool read_signature(reader *in, const char *secret);
