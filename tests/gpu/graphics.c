#include "graphics.h"

#include "kernels.h"

enum {
    EGL_OPENGL_API = 0x30A2,
    EGL_PLATFORM_DEVICE_EXT = 0x313F,
    EGL_CUDA_DEVICE_NV = 0x323A,
    GL_DYNAMIC_DRAW = 0x88E8,
    MOST_DEVICES = 32
};

static uintptr_t (*find_function)(const char *name);
static void *display;
static void *context;

/* Declares an EGL or OpenGL function as a local variable. */
#define LOAD(result, name, ...) result (*name)(__VA_ARGS__) = (__typeof__(name))find_function(#name)

/* The EGL device that is CUDA's device 0, or null. */
static void *find_device(void)
{
    LOAD(unsigned, eglQueryDevicesEXT, int, void **, int *);
    LOAD(unsigned, eglQueryDeviceAttribEXT, void *, int, intptr_t *);
    void *devices[MOST_DEVICES];
    int count = 0;
    if (eglQueryDevicesEXT == NULL || eglQueryDeviceAttribEXT == NULL ||
        !eglQueryDevicesEXT(MOST_DEVICES, devices, &count)) {
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        intptr_t ordinal = -1;
        if (eglQueryDeviceAttribEXT(devices[i], EGL_CUDA_DEVICE_NV, &ordinal) && ordinal == 0) {
            return devices[i];
        }
    }
    return NULL;
}

static void make_current(void *wanted)
{
    if (context != NULL) {
        LOAD(unsigned, eglMakeCurrent, void *, void *, void *, void *);
        assert_true(eglMakeCurrent(display, NULL, NULL, wanted));
    }
}

void graphics_enter(void)
{
    make_current(context);
}

void graphics_leave(void)
{
    make_current(NULL);
}

static void create_context_on(void *device)
{
    LOAD(void *, eglGetPlatformDisplayEXT, unsigned, void *, const int *);
    LOAD(unsigned, eglInitialize, void *, int *, int *);
    LOAD(unsigned, eglBindAPI, unsigned);
    LOAD(void *, eglCreateContext, void *, void *, void *, const int *);
    display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    assert_true(eglInitialize(display, NULL, NULL));
    assert_true(eglBindAPI(EGL_OPENGL_API));
    context = eglCreateContext(display, NULL, NULL, NULL);
    assert_non_null(context);
}

static void start(void)
{
    if (context != NULL) {
        return;
    }
    find_function =
        (__typeof__(find_function))optional_function("libEGL.so.1", NULL, "eglGetProcAddress");
    void *device = find_device();
    if (device == NULL) {
        runner_skip("EGL does not find the GPU");
    }
    create_context_on(device);
    graphics_enter();
}

unsigned graphics_new_buffer(void)
{
    start();
    LOAD(void, glCreateBuffers, int, unsigned *);
    LOAD(void, glNamedBufferData, unsigned, ptrdiff_t, const void *, unsigned);
    unsigned buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, sizeof(int), &(int){0}, GL_DYNAMIC_DRAW);
    return buffer;
}

int graphics_read(unsigned buffer)
{
    LOAD(void, glGetNamedBufferSubData, unsigned, intptr_t, ptrdiff_t, void *);
    int value = -1;
    glGetNamedBufferSubData(buffer, 0, sizeof value, &value);
    return value;
}

/* As in cudaGL.h, which needs OpenGL's headers. */
CUresult cuGraphicsGLRegisterBuffer(CUgraphicsResource *resource, unsigned buffer, unsigned flags);

cuh_GraphicsResourceHandle graphics_register(unsigned buffer)
{
    CUgraphicsResource raw = NULL;
    cuh_GraphicsResourceHandle resource;
    MUST(RAW(cuGraphicsGLRegisterBuffer)(&raw, buffer, CU_GRAPHICS_REGISTER_FLAGS_NONE));
    MUST(cuh_create_graphics_resource_handle(&resource, raw));
    return resource;
}

cuh_DevicePtrHandle graphics_map(cuh_GraphicsResourceHandle resource, cuh_StreamHandle stream)
{
    CUgraphicsResource raw = cuh_as_cu(resource);
    CUdeviceptr address = 0;
    size_t size = 0;
    cuh_DevicePtrHandle mapping;
    MUST(RAW(cuGraphicsMapResources)(1, &raw, cuh_as_cu(stream)));
    MUST(RAW(cuGraphicsResourceGetMappedPointer)(&address, &size, raw));
    MUST(cuh_deviceptr_create_mapped_graphics(&mapping, address, resource, stream));
    return mapping;
}
