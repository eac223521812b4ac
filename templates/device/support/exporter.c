/* A second process that exports an event, memory and a pool, since none can import its own. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "samples.h"

#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define OPTION "--as-exporter"

/* An export cannot be imported twice at once, and a test may import several times. */
#define POOL_EXPORTS 8

typedef struct Exports {
    CUipcEventHandle event;
    CUipcMemHandle memory;
    CUmemPoolPtrExportData pool_memory[POOL_EXPORTS];
    int pool; /* a descriptor, which travels beside the message */
} Exports;

typedef struct Letter {
    struct iovec contents;
    _Alignas(struct cmsghdr) char enclosure[CMSG_SPACE(sizeof(int))];
    struct msghdr header;
} Letter;

static void address_letter(Letter *letter, Exports *exports)
{
    *letter = (Letter){.contents = {exports, sizeof *exports}};
    letter->header = (struct msghdr){
        .msg_iov = &letter->contents,
        .msg_iovlen = 1,
        .msg_control = letter->enclosure,
        .msg_controllen = sizeof letter->enclosure,
    };
}

static void make_exports(Exports *exports)
{
    CUevent event = NULL;
    CUdeviceptr memory = 0;
    CUmemoryPool pool = NULL;
    CUmemPoolProps properties = *sample_pool_properties();
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    device_enter();
    MUST(DRIVER(cuEventCreate, 2000)(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    MUST(DRIVER(cuIpcGetEventHandle, 4010)(&exports->event, event));
    MUST(DRIVER(cuMemAlloc, 3020)(&memory, SAMPLE_SIZE));
    MUST(DRIVER(cuIpcGetMemHandle, 4010)(&exports->memory, memory));
    MUST(DRIVER(cuMemPoolCreate, 11020)(&pool, &properties));
    MUST(DRIVER(cuMemPoolExportToShareableHandle, 11020)(&exports->pool, pool,
                                                         properties.handleTypes, 0));
    for (int i = 0; i < POOL_EXPORTS; i++) {
        MUST(DRIVER(cuMemAllocFromPoolAsync, 11020)(&memory, SAMPLE_SIZE, pool, device_stream()));
        MUST(DRIVER(cuMemPoolExportPointer, 11020)(&exports->pool_memory[i], memory));
    }
    device_finish();
}

/* Its standard input is a socket to the test, and it lives until the test closes that. */
void exporter_run_if_asked(int argc, char **argv)
{
    if (argc != 2 || strcmp(argv[1], OPTION) != 0) {
        return;
    }
    Exports exports = {0};
    device_start();
    make_exports(&exports);
    Letter letter;
    address_letter(&letter, &exports);
    struct cmsghdr *enclosure = CMSG_FIRSTHDR(&letter.header);
    *enclosure = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(enclosure), &exports.pool, sizeof(int));
    bool has_served =
        sendmsg(STDIN_FILENO, &letter.header, 0) > 0 && read(STDIN_FILENO, &(char){0}, 1) == 0;
    exit(has_served ? EXIT_SUCCESS : EXIT_FAILURE);
}

static Exports *exports(void)
{
    static Exports received;
    if (received.pool != 0) {
        return &received;
    }
    int ends[2];
    pid_t exporter = 0;
    posix_spawn_file_actions_t actions;
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    assert_int_equal(posix_spawn(&exporter, "/proc/self/exe", &actions, NULL,
                                 (char *[]){"exporter", OPTION, NULL}, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    Letter letter;
    address_letter(&letter, &received);
    if (recvmsg(ends[0], &letter.header, MSG_WAITALL) != sizeof received) {
        runner_skip("a second process could not export to this one");
    }
    memcpy(&received.pool, CMSG_DATA((struct cmsghdr *)letter.enclosure), sizeof(int));
    return &received;
}

CUipcEventHandle *sample_exported_event(void)
{
    return &exports()->event;
}

CUipcMemHandle *sample_exported_memory(void)
{
    return &exports()->memory;
}

int sample_exported_pool(void)
{
    return exports()->pool;
}

CUmemPoolPtrExportData *sample_exported_pool_memory(void)
{
    static unsigned turn;
    return &exports()->pool_memory[turn++ % POOL_EXPORTS];
}
