/* The subcommands. Each gets the arguments from its own name on, and returns the exit status. */
#pragma once

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

int cli_init(int argc, char **argv);
int cli_import(int argc, char **argv);
int cli_models(int argc, char **argv);
int cli_design(int argc, char **argv);
int cli_serve(int argc, char **argv);
int cli_fetch(int argc, char **argv);
int cli_doctor(int argc, char **argv);
int cli_prewarm(int argc, char **argv);
int cli_export(int argc, char **argv);
int cli_backup(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_probe(int argc, char **argv);
int cli_render(int argc, char **argv);
int cli_trees(int argc, char **argv);
int cli_style(int argc, char **argv);
