/* How a subcommand ends: with a result on standard output, or an error on standard error. */
#pragma once
#include "core/error.h"
#include "core/json_fields.h"

/* Prints the message. Returns EXIT_FAILED. */
int cli_fail(const error *err);

/* Prints the object on one line, and frees it. */
void cli_print_json(json_object *object);
