/* Identities, the cipher and the proxy's signature, against published values and other implementations. */
#include <mbedtls/aes.h>

#include "net/cipher.h"
#include "net/login.h"
#include "net/wire.h"
#include "support/testing.h"

static void offline_ids_are_the_games(void **unused G_GNUC_UNUSED)
{
    char text[UUID_TEXT_SIZE];
    assert_string_equal(uuid_format(uuid_offline("Notch"), text), "b50ad385-829d-3141-a216-7e7d7539ba7f");
    uuid id;
    assert_true(uuid_from_text("B50AD385829D3141A2167E7D7539BA7F", &id));
    assert_true(uuid_equal(id, uuid_offline("Notch")));
    assert_false(uuid_from_text("b50ad385-829d-3141-a216-7e7d7539ba7", &id));
    assert_false(uuid_from_text("b50ad385-829d-3141-a216-7e7d7539ba7f0", &id));
}

static void session_hashes_are_signed_numbers(void **unused G_GNUC_UNUSED)
{
    const char *cases[][2] = {{"Notch", "4ed1f46bbe04bc756bcb17c0c7ce3e4632f06a48"},
                              {"jeb_", "-7c9d5b0044c130109a5d7b5fb5c317c02b4e28c1"},
                              {"simon", "88e16a1019277b15d58faf0541e11910eb756f6"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char hash[SESSION_HASH_SIZE];
        session_hash(cases[i][0], strlen(cases[i][0]), hash);
        assert_string_equal(hash, cases[i][1]);
    }
}

static void the_cipher_keeps_a_state_for_each_direction(void **unused G_GNUC_UNUSED)
{
    const uint8_t secret[SECRET_SIZE] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const char from_openssl[] =
        "\x5e\xb9\xe7\x04\x2a\x7e\x99\xfa\x2a\x14\x1b\x60\x99\x04\x95\x15\x40\x7b\x7e\x8a\x8c";
    uint8_t text[] = "Terrablock says hello";
    size_t size = sizeof text - 1;
    cipher *stream = cipher_new(secret);
    cipher_encrypt(&(cipher_text){stream, text, 5}, 1);
    cipher_encrypt(&(cipher_text){stream, text + 5, size - 5}, 1);
    assert_memory_equal(text, from_openssl, size);
    cipher_decrypt(stream, text, size);
    assert_string_equal(text, "Terrablock says hello");
    cipher_free(stream);
}

static void streams_encrypted_together_are_as_mbedtls_makes_each(void **unused G_GNUC_UNUSED)
{
    enum { STREAMS = 21, LENGTH = 600, CALLS = 40 };
    static uint8_t plain[STREAMS][LENGTH], ours[STREAMS][LENGTH], expected[STREAMS][LENGTH];
    g_autoptr(GRand) dice = g_rand_new_with_seed(8);
    cipher_text texts[STREAMS];
    for (int n = 0; n < STREAMS; n++) {
        for (int i = 0; i < LENGTH; i++)
            plain[n][i] = ours[n][i] = (uint8_t)g_rand_int(dice);
        uint8_t secret[SECRET_SIZE];
        memcpy(secret, plain[n], SECRET_SIZE);
        texts[n] = (cipher_text){cipher_new(secret), ours[n], 0};
        mbedtls_aes_context aes;
        mbedtls_aes_init(&aes);
        mbedtls_aes_setkey_enc(&aes, secret, 8 * SECRET_SIZE);
        mbedtls_aes_crypt_cfb8(&aes, MBEDTLS_AES_ENCRYPT, LENGTH, secret, plain[n], expected[n]);
    }
    for (int call = 1; call <= CALLS; call++) {
        int count = call == CALLS ? STREAMS : call % (STREAMS + 1);
        for (int n = 0; n < count; n++) {
            size_t left = (size_t)(ours[n] + LENGTH - texts[n].bytes), wish = g_rand_int(dice) % 20;
            texts[n].size = call == CALLS ? left : MIN(left, wish);
        }
        cipher_encrypt(texts, count);
        for (int n = 0; n < count; n++)
            texts[n].bytes += texts[n].size;
    }
    assert_memory_equal(ours, expected, sizeof ours);
    for (int n = 0; n < STREAMS; n++) {
        cipher_decrypt(texts[n].stream, ours[n], (size_t)n);
        cipher_decrypt(texts[n].stream, ours[n] + n, (size_t)(LENGTH - n));
        cipher_free(texts[n].stream);
    }
    assert_memory_equal(ours, plain, sizeof ours);
}

static void profiles_from_the_session_service_are_checked(void **unused G_GNUC_UNUSED)
{
#define ID "\"id\":\"b50ad385829d3141a2167e7d7539ba7f\""
    profile who;
    assert_true(profile_from_json(
        "{" ID ",\"name\":\"Alex\",\"properties\":[{\"name\":\"t\",\"value\":\"v\",\"signature\":\"s\"}]}",
        &who));
    assert_string_equal(who.name, "Alex");
    assert_int_equal(who.properties.size, 8);
    assert_memory_equal(who.properties.data, "\1\1t\1v\1\1s", 8);
    buffer_free(&who.properties);

    const char *bad[] = {"",
                         "<html>",
                         "[]",
                         "{\"name\":\"Alex\"}",
                         "{" ID "}",
                         "{" ID ",\"name\":\"A b\"}",
                         "{" ID ",\"name\":\"seventeen_letters\"}"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(profile_from_json(bad[i], &who));
}

static void only_the_proxys_secret_signs(void **unused G_GNUC_UNUSED)
{
    const char content[] = "\1\011192.0.2.1"
                           "0123456789abcdef\4Alex\0";
    size_t size = sizeof content - 1, digest_size = 32;
    buffer answer = {0};
    buffer_put(&answer, "\1\1", 2);
    g_autoptr(GHmac) signer = g_hmac_new(G_CHECKSUM_SHA256, (const guchar *)"right", 5);
    g_hmac_update(signer, (const guchar *)content, (gssize)size);
    g_hmac_get_digest(signer, buffer_extend(&answer, digest_size), &digest_size);
    buffer_put(&answer, content, size);

    profile who;
    char address[ADDRESS_SIZE];
    const reader whole = {.at = answer.data, .left = answer.size};
    reader in = whole;
    assert_int_equal(read_forwarding(&in, "wrong", &who, address), FORWARDING_FORGED);
    in = whole;
    assert_int_equal(read_forwarding(&in, "right", &who, address), FORWARDING_SIGNED);
    assert_string_equal(who.name, "Alex");
    assert_string_equal(address, "192.0.2.1");
    buffer_free(&who.properties);

    answer.data[answer.size - 2] = 'c';
    in = whole;
    assert_int_equal(read_forwarding(&in, "right", &who, address), FORWARDING_FORGED);
    buffer_free(&answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offline_ids_are_the_games),
        cmocka_unit_test(session_hashes_are_signed_numbers),
        cmocka_unit_test(the_cipher_keeps_a_state_for_each_direction),
        cmocka_unit_test(streams_encrypted_together_are_as_mbedtls_makes_each),
        cmocka_unit_test(profiles_from_the_session_service_are_checked),
        cmocka_unit_test(only_the_proxys_secret_signs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
