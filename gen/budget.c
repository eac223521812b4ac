#include "budget.h"

#include "host.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* Garbage does not count, since how much of it there is depends on when the collector last ran. */
#define MEMORY_LIMIT ((size_t)320 << 20)
/* Far enough above the limit that a spec just within it is not collected over and over. */
#define COLLECT_ABOVE (MEMORY_LIMIT + ((size_t)16 << 20))
/* For what one call into C allocates, which no collection can interrupt. */
#define NEVER_ABOVE (COLLECT_ABOVE + ((size_t)48 << 20))

/* Processor time, so that a busy machine fails no spec. */
static const struct itimerval time_limit = {.it_value = {.tv_sec = 120}};

static char blamed_file[1024];
static volatile sig_atomic_t blamed_line;
static lua_State *charged; /* while the budget runs */
static size_t memory_used;

static void say(const char *text)
{
    (void)!write(STDERR_FILENO, text, strlen(text));
}

/* Safe in a signal handler. Nothing has been written while the budget runs. */
static void give_up(const char *limit)
{
    char digits[16] = "";
    char *first = &digits[sizeof digits - 1];
    for (int line = blamed_line; line > 0; line /= 10) {
        *--first = (char)('0' + line % 10);
    }
    say(blamed_file);
    say(":");
    say(first);
    say(": error: the spec exceeds the ");
    say(limit);
    say("\n");
    _exit(EXIT_BAD_INPUT);
}

static void on_timeout(int signal_number)
{
    (void)signal_number;
    give_up("time limit of 120 seconds");
}

static void check_memory(size_t most)
{
    if (memory_used > most) {
        give_up("memory limit of 320 MiB");
    }
}

/* A hook, because an allocator may not run the collector. */
static void collect_and_check(lua_State *L, lua_Debug *event)
{
    (void)event;
    lua_gc(L, LUA_GCCOLLECT);
    lua_sethook(L, NULL, 0, 0);
    check_memory(MEMORY_LIMIT);
}

void *budget_allocate(void *unused, void *block, size_t old_size, size_t new_size)
{
    (void)unused;
    memory_used += new_size - (block != NULL ? old_size : 0);
    if (charged != NULL && memory_used > COLLECT_ABOVE) {
        check_memory(NEVER_ABOVE);
        lua_sethook(charged, collect_and_check, LUA_MASKCOUNT, 1);
    }
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

void budget_note_line(int line)
{
    blamed_line = line;
}

static int charge_to(lua_State *L)
{
    snprintf(blamed_file, sizeof blamed_file, "%s", luaL_checkstring(L, 1));
    blamed_line = 1;
    if (charged == NULL) {
        charged = L;
        signal(SIGPROF, on_timeout);
        setitimer(ITIMER_PROF, &time_limit, NULL);
    }
    return 0;
}

static int end_budget(lua_State *L)
{
    lua_sethook(L, NULL, 0, 0);
    charged = NULL;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    return 0;
}

const luaL_Reg host_budget[] = {{"charge_to", charge_to}, {"end_budget", end_budget}, {NULL, NULL}};
