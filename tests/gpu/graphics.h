/* OpenGL buffers without a display, through EGL. It is loaded here, so a build needs none of it. */
#ifndef GRAPHICS_H
#define GRAPHICS_H

#include "kernels.h"

/* A buffer of one int. Skips the test where EGL does not reach the GPU. */
unsigned graphics_new_buffer(void);
int graphics_read(unsigned buffer);

/* The OpenGL context is current on one thread at a time. Without one, these do nothing. */
void graphics_enter(void);
void graphics_leave(void);

cuh_GraphicsResourceHandle graphics_register(unsigned buffer);
cuh_DevicePtrHandle graphics_map(cuh_GraphicsResourceHandle resource, cuh_StreamHandle stream);

#endif
