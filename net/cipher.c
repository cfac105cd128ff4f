#include "net/cipher.h"

#include <glib.h>
#include <mbedtls/aes.h>
#include <mbedtls/platform_util.h>

#if defined(__x86_64__) && !defined(PLAIN_LOOPS)
#include <immintrin.h>
#define AES_NI __attribute__((target("aes,sse4.1")))
#endif

enum { ROUNDS = 10, LANES = 8 };

struct cipher {
    mbedtls_aes_context aes;
    uint8_t sending[SECRET_SIZE], receiving[SECRET_SIZE]; /* the last bytes of ciphertext */
#ifdef AES_NI
    __m128i round_keys[ROUNDS + 1];
#endif
};

#ifdef AES_NI
static bool has_aes_ni(void)
{
    return __builtin_cpu_supports("aes") && __builtin_cpu_supports("sse4.1");
}

AES_NI static void expand_key(__m128i *keys, const uint8_t secret[SECRET_SIZE])
{
    static const uint8_t round_constants[ROUNDS] = {1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36};
    keys[0] = _mm_loadu_si128((const __m128i *)secret);
    for (int round = 0; round < ROUNDS; round++) {
        /* With the rotated last word in every column, a last round only substitutes its bytes. */
        __m128i key = keys[round], rotated = _mm_shuffle_epi8(key, _mm_set1_epi32(0x0c0f0e0d));
        key ^= _mm_slli_si128(key, 4);
        key ^= _mm_slli_si128(key, 8);
        keys[round + 1] = key ^ _mm_aesenclast_si128(rotated, _mm_set1_epi32(round_constants[round]));
    }
}

/* Its lowest byte is `byte` under the cipher. */
AES_NI static inline __m128i masked(const __m128i *keys, __m128i state, uint8_t byte)
{
    state ^= keys[0];
    for (int round = 1; round < ROUNDS; round++)
        state = _mm_aesenc_si128(state, keys[round]);
    return _mm_aesenclast_si128(state, keys[ROUNDS] ^ _mm_cvtsi32_si128(byte));
}

/* The first `size` bytes of each text. The processor overlaps the lanes, which do not wait for each other. */
AES_NI static void encrypt_lanes(const cipher_text *lanes, int count, size_t size)
{
    __m128i states[LANES];
    for (int n = 0; n < count; n++)
        states[n] = _mm_loadu_si128((const __m128i *)lanes[n].stream->sending);
    for (size_t i = 0; i < size; i++) {
#pragma GCC unroll 8
        for (int n = 0; n < count; n++) {
            __m128i sent = masked(lanes[n].stream->round_keys, states[n], lanes[n].bytes[i]);
            lanes[n].bytes[i] = (uint8_t)_mm_cvtsi128_si32(sent);
            states[n] = _mm_alignr_epi8(sent, states[n], 1);
        }
    }
    for (int n = 0; n < count; n++)
        _mm_storeu_si128((__m128i *)lanes[n].stream->sending, states[n]);
}

/* A text that ends leaves its lane to the next. */
static void encrypt_side_by_side(const cipher_text *texts, int count)
{
    cipher_text lanes[LANES];
    for (int busy = 0, next = 0; busy > 0 || next < count;) {
        while (busy < LANES && next < count)
            lanes[busy++] = texts[next++];
        size_t shortest = SIZE_MAX;
        for (int n = 0; n < busy; n++)
            shortest = MIN(shortest, lanes[n].size);
        encrypt_lanes(lanes, busy, shortest);
        for (int n = busy; n-- > 0;) {
            lanes[n].size -= shortest;
            if (lanes[n].size == 0)
                lanes[n] = lanes[--busy];
            else
                lanes[n].bytes += shortest;
        }
    }
}

/* The states follow from the input alone, so the bytes overlap in the processor. */
AES_NI static void decrypt_overlapping(cipher *stream, uint8_t *bytes, size_t size)
{
    __m128i state = _mm_loadu_si128((const __m128i *)stream->receiving);
    for (size_t i = 0; i < size; i++) {
        uint8_t received = bytes[i];
        bytes[i] = (uint8_t)_mm_cvtsi128_si32(masked(stream->round_keys, state, received));
        state = _mm_alignr_epi8(_mm_cvtsi32_si128(received), state, 1);
    }
    _mm_storeu_si128((__m128i *)stream->receiving, state);
}
#endif

cipher *cipher_new(const uint8_t secret[SECRET_SIZE])
{
    cipher *stream = g_new(cipher, 1);
    mbedtls_aes_init(&stream->aes);
    mbedtls_aes_setkey_enc(&stream->aes, secret, 8 * SECRET_SIZE);
    memcpy(stream->sending, secret, SECRET_SIZE);
    memcpy(stream->receiving, secret, SECRET_SIZE);
#ifdef AES_NI
    if (has_aes_ni())
        expand_key(stream->round_keys, secret);
#endif
    return stream;
}

void cipher_free(cipher *stream)
{
    if (stream)
        mbedtls_platform_zeroize(stream, sizeof *stream);
    g_free(stream);
}

int cipher_lanes(void)
{
#ifdef AES_NI
    if (has_aes_ni())
        return LANES;
#endif
    return 1;
}

void cipher_encrypt(const cipher_text *texts, int count)
{
#ifdef AES_NI
    if (has_aes_ni()) {
        encrypt_side_by_side(texts, count);
        return;
    }
#endif
    for (const cipher_text *text = texts; text < texts + count; text++)
        mbedtls_aes_crypt_cfb8(&text->stream->aes, MBEDTLS_AES_ENCRYPT, text->size, text->stream->sending,
                               text->bytes, text->bytes);
}

void cipher_decrypt(cipher *stream, uint8_t *bytes, size_t size)
{
#ifdef AES_NI
    if (has_aes_ni()) {
        decrypt_overlapping(stream, bytes, size);
        return;
    }
#endif
    mbedtls_aes_crypt_cfb8(&stream->aes, MBEDTLS_AES_DECRYPT, size, stream->receiving, bytes, bytes);
}
