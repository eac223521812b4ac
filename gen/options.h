/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include <lua.h>
#include <stdbool.h>

/* Pushes the options as a table. False where the run ends here, with `exit_code`. */
bool options_push(lua_State *L, int argc, char **argv, int *exit_code);

#endif
