/* Changing files below one folder. No step follows a link, so nothing outside it is reached. */
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_FLAGS (O_RDONLY | O_DIRECTORY | O_CLOEXEC)

static void close_keeping_errno(int descriptor)
{
    int error = errno;
    close(descriptor);
    errno = error;
}

static int open_child(int parent, const char *name, bool create)
{
    if (strcmp(name, "..") == 0) {
        errno = EINVAL;
        return -1;
    }
    if (create && mkdirat(parent, name, 0777) != 0 && errno != EEXIST) {
        return -1;
    }
    return openat(parent, name, FOLDER_FLAGS | O_NOFOLLOW);
}

/* Opens the folder that holds argument 2, a path below the descriptor in argument 1. */
static int open_parent(lua_State *L, const char **name, bool create)
{
    const char *path = luaL_checkstring(L, 2);
    int folder = openat((int)luaL_checkinteger(L, 1), ".", FOLDER_FLAGS);
    for (const char *slash = strchr(path, '/'); slash != NULL && folder >= 0;
         slash = strchr(path, '/')) {
        int child = open_child(folder, lua_pushlstring(L, path, (size_t)(slash - path)), create);
        close_keeping_errno(folder);
        lua_pop(L, 1);
        folder = child;
        path = slash + 1;
    }
    *name = path;
    return folder;
}

static int conclude(lua_State *L, int folder, bool done)
{
    if (folder >= 0) {
        close_keeping_errno(folder);
    }
    return luaL_fileresult(L, done, NULL);
}

static int make_folder(lua_State *L)
{
    return luaL_fileresult(L, mkdir(luaL_checkstring(L, 1), 0777) == 0 || errno == EEXIST, NULL);
}

static int open_folder(lua_State *L)
{
    int folder = open(luaL_checkstring(L, 1), FOLDER_FLAGS);
    if (folder < 0) {
        return luaL_fileresult(L, 0, NULL);
    }
    /* A file system without locks still gets whole files, so failure here is no error. */
    (void)flock(folder, lua_toboolean(L, 2) ? LOCK_EX : LOCK_SH);
    lua_pushinteger(L, folder);
    return 1;
}

static int close_folder(lua_State *L)
{
    close((int)luaL_checkinteger(L, 1));
    return 0;
}

static bool write_all(int file, const char *text, size_t size)
{
    while (size > 0) {
        ssize_t written = write(file, text, size);
        if (written < 0 && errno != EINTR) {
            close_keeping_errno(file);
            return false;
        }
        text += written > 0 ? written : 0;
        size -= written > 0 ? (size_t)written : 0;
    }
    return close(file) == 0;
}

static int create_file(lua_State *L)
{
    size_t size = 0;
    const char *text = luaL_checklstring(L, 3, &size);
    const char *name = NULL;
    int folder = open_parent(L, &name, true);
    int file = -1;
    if (folder >= 0) {
        (void)unlinkat(folder, name, 0);
        file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return conclude(L, folder, file >= 0 && write_all(file, text, size));
}

static int rename_file(lua_State *L)
{
    const char *new_name = luaL_checkstring(L, 3);
    const char *name = NULL;
    int folder = open_parent(L, &name, false);
    return conclude(L, folder, folder >= 0 && renameat(folder, name, folder, new_name) == 0);
}

static int remove_entry(lua_State *L)
{
    const char *name = NULL;
    int flags = lua_toboolean(L, 3) ? AT_REMOVEDIR : 0;
    int folder = open_parent(L, &name, false);
    return conclude(L, folder, folder >= 0 && unlinkat(folder, name, flags) == 0);
}

const luaL_Reg host_output[] = {
    {"make_folder", make_folder},
    {"open_folder", open_folder},
    {"close_folder", close_folder},
    {"create_file", create_file},
    {"rename_file", rename_file},
    {"remove", remove_entry},
    {NULL, NULL},
};
