/* Arrays. Each gets memory when it is first copied to or from. */
#include "nodes.h"

/* A test makes arrays up, and a mipmap's level has its parent's shape, halved for each level. */
static CUDA_ARRAY3D_DESCRIPTOR shape_of(const FakeObject *array)
{
    static const CUDA_ARRAY3D_DESCRIPTOR smallest = {1, 1, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1, 0};
    const FakeObject *whole = array->is_view ? fake_find(array->draws_on) : array;
    CUDA_ARRAY3D_DESCRIPTOR shape = whole != NULL && whole->description != NULL
                                        ? *(CUDA_ARRAY3D_DESCRIPTOR *)whole->description
                                        : smallest;
    bool has_layers = (shape.Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) != 0;
    for (unsigned level = 0; level < array->level; level++) {
        shape.Width -= shape.Width > 1 ? (shape.Width + 1) / 2 : 0;
        shape.Height -= shape.Height > 1 ? (shape.Height + 1) / 2 : 0;
        shape.Depth -= shape.Depth > 1 && !has_layers ? (shape.Depth + 1) / 2 : 0;
    }
    return shape;
}

static size_t size_of_element(const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    switch (shape->Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
    case CU_AD_FORMAT_SIGNED_INT8:
        return shape->NumChannels;
    case CU_AD_FORMAT_UNSIGNED_INT16:
    case CU_AD_FORMAT_SIGNED_INT16:
    case CU_AD_FORMAT_HALF:
        return (size_t)2 * shape->NumChannels;
    default:
        return (size_t)4 * shape->NumChannels;
    }
}

static size_t at_least_one(size_t count)
{
    return count > 0 ? count : 1;
}

static size_t size_of_array(const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    return size_of_element(shape) * shape->Width * at_least_one(shape->Height) *
           at_least_one(shape->Depth);
}

size_t fake_element_size(CUarray array)
{
    const FakeObject *object = fake_use("CUarray", (uintptr_t)array);
    CUDA_ARRAY3D_DESCRIPTOR shape =
        object != NULL ? shape_of(object) : (CUDA_ARRAY3D_DESCRIPTOR){0};
    return size_of_element(&shape);
}

bool fake_rows_of_array(FakeRows *rows, CUarray array, const size_t place[3],
                        const FakeWork *extent)
{
    FakeObject *object = fake_use("CUarray", (uintptr_t)array);
    if (object == NULL) {
        return false;
    }
    CUDA_ARRAY3D_DESCRIPTOR shape = shape_of(object);
    size_t pitch = shape.Width * size_of_element(&shape);
    if (place[0] + extent->width > pitch ||
        place[1] + extent->height > at_least_one(shape.Height) ||
        place[2] + extent->depth > at_least_one(shape.Depth) ||
        (object->region == NULL && fake_hidden_memory(object, size_of_array(&shape)) == NULL)) {
        return false;
    }
    *rows = (FakeRows){object->region->start, pitch, pitch * at_least_one(shape.Height)};
    rows->address += place[0] + place[1] * rows->pitch + place[2] * rows->slice_pitch;
    return true;
}

CUresult builtin_cuArray3DCreate(CUarray *out, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
    if (out == NULL || shape == NULL || fake_go_on_if(size_of_array(shape) > 0) != FAKE_GO_ON) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *array = (FakeObject *)fake_make((FakeMaking){&resource_array, .in_context = true,
                                                             .description = shape,
                                                             .description_size = sizeof *shape});
    if (array != NULL && !fake_charge(array, size_of_array(shape))) {
        fake_free(array);
    }
    FAKE_GIVE(out, (CUarray)array);
    return CUDA_SUCCESS;
}

CUresult builtin_cuArrayCreate(CUarray *out, const CUDA_ARRAY_DESCRIPTOR *flat)
{
    return flat != NULL ? builtin_cuArray3DCreate(
                              out, &(CUDA_ARRAY3D_DESCRIPTOR){flat->Width, flat->Height, 0,
                                                              flat->Format, flat->NumChannels, 0})
                        : CUDA_ERROR_INVALID_VALUE;
}

CUresult builtin_cuMipmappedArrayGetLevel(CUarray *out, CUmipmappedArray mipmap, unsigned int level)
{
    enum {
        MOST_LEVELS = 32
    };
    if (out == NULL || mipmap == NULL || level >= MOST_LEVELS) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *out = (CUarray)fake_lend(
        (FakeMaking){&resource_array, .parents = {(uintptr_t)mipmap}, .key = level});
    ((FakeObject *)*out)->level = level;
    return CUDA_SUCCESS;
}

CUresult builtin_cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
    return array != NULL ? FAKE_ANSWER(shape, shape_of((FakeObject *)array))
                         : CUDA_ERROR_INVALID_HANDLE;
}

CUresult builtin_cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *flat, CUarray array)
{
    if (array == NULL) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    CUDA_ARRAY3D_DESCRIPTOR shape = shape_of((FakeObject *)array);
    return FAKE_ANSWER(flat, ((CUDA_ARRAY_DESCRIPTOR){shape.Width, shape.Height, shape.Format,
                                                      shape.NumChannels}));
}
