#include "gen/sql.h"

static int bind_value(sqlite3_stmt *statement, int number, const sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, number, value->whole);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, number, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, number, value->bytes, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, number, value->bytes, value->size, SQLITE_STATIC);
    }
}

int sql_bind(sqlite3_stmt *statement, const sql_value *values)
{
    int status = SQLITE_OK, count = sqlite3_bind_parameter_count(statement);
    for (int i = 0; status == SQLITE_OK && i < count && values && values[i].type; i++)
        status = bind_value(statement, i + 1, &values[i]);
    return status;
}
