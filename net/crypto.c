#include "net/crypto.h"

#include <mbedtls/constant_time.h>
#include <mbedtls/md.h>
#include <mbedtls/pk.h>
#include <mbedtls/rsa.h>
#include <mbedtls/sha1.h>
#include <pthread.h>
#include <sys/random.h>

struct server_key {
    pthread_mutex_t lock; /* decrypting updates the blinding values */
    mbedtls_pk_context pair;
    buffer public_der;
};

void random_bytes(void *out, size_t size)
{
    if (getrandom(out, size, 0) != (ssize_t)size)
        g_error("the system gives no random numbers");
}

static int random_source(void *unused G_GNUC_UNUSED, unsigned char *out, size_t size)
{
    random_bytes(out, size);
    return 0;
}

server_key *server_key_new(error *err)
{
    enum { EXPONENT = 65537 };
    server_key *key = g_new0(server_key, 1);
    pthread_mutex_init(&key->lock, NULL);
    mbedtls_pk_init(&key->pair);

    uint8_t der[2 * RSA_BLOCK_SIZE];
    int result = mbedtls_pk_setup(&key->pair, mbedtls_pk_info_from_type(MBEDTLS_PK_RSA));
    if (result == 0)
        result =
            mbedtls_rsa_gen_key(mbedtls_pk_rsa(key->pair), random_source, NULL, 8 * RSA_BLOCK_SIZE, EXPONENT);
    if (result == 0)
        result = mbedtls_pk_write_pubkey_der(&key->pair, der, sizeof der);
    if (result < 0) {
        error_set(err, "cannot make the server's key: mbedTLS error -0x%04x", (unsigned)-result);
        server_key_free(key);
        return NULL;
    }
    buffer_put(&key->public_der, der + sizeof der - result, (size_t)result); /* it is written backwards */
    return key;
}

void server_key_free(server_key *key)
{
    if (!key)
        return;
    mbedtls_pk_free(&key->pair);
    buffer_free(&key->public_der);
    g_free(key);
}

const buffer *server_key_public(const server_key *key)
{
    return &key->public_der;
}

static bool decrypt(server_key *key, const uint8_t block[RSA_BLOCK_SIZE], uint8_t *out, size_t expected_size)
{
    size_t size = 0;
    pthread_mutex_lock(&key->lock);
    int result =
        mbedtls_pk_decrypt(&key->pair, block, RSA_BLOCK_SIZE, out, &size, expected_size, random_source, NULL);
    pthread_mutex_unlock(&key->lock);
    return result == 0 && size == expected_size;
}

bool server_key_open(server_key *key, const key_answer *answer, const uint8_t challenge[CHALLENGE_SIZE],
                     uint8_t secret[SECRET_SIZE])
{
    uint8_t echoed[CHALLENGE_SIZE] = {0};
    bool is_good = decrypt(key, answer->secret, secret, SECRET_SIZE);
    is_good &= decrypt(key, answer->challenge, echoed, CHALLENGE_SIZE);
    is_good &= mbedtls_ct_memcmp(echoed, challenge, CHALLENGE_SIZE) == 0;
    return is_good;
}

void session_hash(const void *bytes, size_t size, char out[SESSION_HASH_SIZE])
{
    uint8_t digest[20];
    mbedtls_sha1_ret(bytes, size, digest);
    bool is_negative = digest[0] >= 0x80;
    int carry = 1;
    for (int i = sizeof digest - 1; is_negative && i >= 0; i--) {
        carry += digest[i] ^ 0xff;
        digest[i] = (uint8_t)carry;
        carry >>= 8;
    }
    char digits[2 * sizeof digest + 1];
    for (size_t i = 0; i < sizeof digest; i++)
        g_snprintf(digits + 2 * i, sizeof "00", "%02x", digest[i]);
    g_snprintf(out, SESSION_HASH_SIZE, "%s%s", is_negative ? "-" : "", digits + strspn(digits, "0"));
}

bool read_signature(reader *in, const char *secret)
{
    uint8_t expected[32];
    const uint8_t *given = reader_take(in, sizeof expected);
    return given &&
           mbedtls_md_hmac(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), (const uint8_t *)secret,
                           strlen(secret), in->at, in->left, expected) == 0 &&
           mbedtls_ct_memcmp(given, expected, sizeof expected) == 0;
}
