/* Looking at the file system. */
#include "host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *kind_name(mode_t mode)
{
    if (S_ISDIR(mode)) {
        return "folder";
    }
    if (S_ISLNK(mode)) {
        return "link";
    }
    return S_ISREG(mode) ? "file" : "other";
}

static int kind(lua_State *L)
{
    struct stat status;
    const char *path = luaL_checkstring(L, 1);
    if (stat(path, &status) != 0) {
        return luaL_fileresult(L, 0, path);
    }
    lua_pushstring(L, kind_name(status.st_mode));
    return 1;
}

static int list(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return luaL_fileresult(L, 0, path);
    }
    lua_newtable(L);
    for (struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        struct stat status;
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
            set_string(L, entry->d_name, kind_name(status.st_mode));
        }
    }
    closedir(folder);
    return 1;
}

static int read_file(lua_State *L)
{
    const char *path = luaL_checkstring(L, 1);
    lua_Integer limit = luaL_checkinteger(L, 2);
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return luaL_fileresult(L, 0, path);
    }
    ssize_t got = fstat(file, &status) == 0 ? 1 : -1;
    size_t size = got < 0 ? 0 : (size_t)(status.st_size < limit ? status.st_size : limit);
    size_t total = 0;
    luaL_Buffer buffer;
    char *bytes = luaL_buffinitsize(L, &buffer, size);
    while (got > 0 && total < size && (got = read(file, bytes + total, size - total)) > 0) {
        total += (size_t)got;
    }
    int error = errno;
    close(file);
    luaL_pushresultsize(&buffer, total);
    errno = error;
    return got < 0 ? luaL_fileresult(L, 0, path) : 1;
}

static int real_path(lua_State *L)
{
    char resolved[PATH_MAX];
    const char *path = luaL_checkstring(L, 1);
    lua_pushstring(L, realpath(path, resolved) != NULL ? resolved : path);
    return 1;
}

static int is_terminal(lua_State *L)
{
    lua_pushboolean(L, isatty((int)luaL_checkinteger(L, 1)));
    return 1;
}

const luaL_Reg host_files[] = {
    {"kind", kind},
    {"list", list},
    {"read", read_file},
    {"real_path", real_path},
    {"is_terminal", is_terminal},
    {NULL, NULL},
};
