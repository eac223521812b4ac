/* The readers of PTX, cubins and fatbins must survive any bytes, and give only layouts that fit. */
#include "images.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FakeImage image = {0};
    FakeBytes bytes = {data, size};
    (void)fake_cubin_extent(bytes);
    CUresult status = fake_read_image(&image, bytes);
    for (size_t i = 0; status == CUDA_SUCCESS && i < image.kernel_count; i++) {
        for (size_t j = 0; j < image.kernels[i].parameter_count; j++) {
            FakeParameter parameter = image.kernels[i].parameters[j];
            if (parameter.offset > FAKE_MOST_PARAMETER_BYTES ||
                parameter.size > FAKE_MOST_PARAMETER_BYTES - parameter.offset) {
                abort();
            }
        }
    }
    fake_clear_image(&image);
    return 0;
}
