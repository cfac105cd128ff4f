/* The stream cipher of online mode: AES-128-CFB8, with a running state for each direction. */
#pragma once
#include "net/crypto.h"

typedef struct cipher cipher;

cipher *cipher_new(const uint8_t secret[SECRET_SIZE]);
/* Accepts NULL. */
void cipher_free(cipher *stream);

typedef struct {
    cipher *stream;
    uint8_t *bytes;
    size_t size;
} cipher_text;

/* In place; each text must be of another stream. Every byte has to wait for the AES block of the byte
 * before, so `cipher_lanes` texts take little longer than one. */
void cipher_encrypt(const cipher_text *texts, int count);
int cipher_lanes(void);
void cipher_decrypt(cipher *stream, uint8_t *bytes, size_t size);
