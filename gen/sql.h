/* The values of an SQL statement, in the order of its parameters. */
#pragma once
#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int type; /* SQLITE_INTEGER and so on */
    int64_t whole;
    double real;
    const void *bytes; /* must stay until the last row has been read; NULL binds NULL */
    size_t size;
} sql_value;

/* clang-format off */
#define SQL_WHOLE(value)        {SQLITE_INTEGER, .whole = (int64_t)(value)}
#define SQL_REAL(value)         {SQLITE_FLOAT, .real = (value)}
#define SQL_TEXT(text)          {SQLITE_TEXT, .bytes = (text)}
#define SQL_BYTES(start, count) {SQLITE_BLOB, .bytes = (start), .size = (count)}
#define SQL_VALUES(...)         ((const sql_value[]){__VA_ARGS__, {0}})
/* clang-format on */

/* `values` may be NULL, or more than the statement takes. Returns SQLite's status. */
int sql_bind(sqlite3_stmt *statement, const sql_value *values);
