/* Exits with the line of the first claim about the compiler header that does not hold. */
#include <cuhandle_compiler.h>

#define CLAIM(claim)                                                                               \
    if (!(claim)) {                                                                                \
        return __LINE__;                                                                           \
    }

int main(void)
{
    struct {
        uint8_t byte, after_byte;
        uint32_t word, after_word;
        size_t wide;
        char *pointer;
    } at = {.after_byte = 7, .after_word = 7, .wide = UINT32_MAX};
    static char target;
    CUH_STORE(&at.byte, 200, CUH_RELAXED);
    CLAIM(CUH_EXCHANGE(&at.byte, 255, CUH_RELAXED) == 200 && CUH_LOAD(&at.byte, CUH_RELAXED) == 255)
    CLAIM(CUH_SUBTRACT(&at.word, 1, CUH_ACQ_REL) == UINT32_MAX)
    uint32_t expected = 1;
    CLAIM(!CUH_COMPARE_EXCHANGE(&at.word, &expected, 5, CUH_ACQUIRE) && expected == UINT32_MAX)
    CLAIM(CUH_COMPARE_EXCHANGE(&at.word, &expected, 5, CUH_ACQUIRE) && at.word == 5)
    CLAIM(CUH_ADD(&at.wide, 1, CUH_RELAXED) == (size_t)UINT32_MAX + 1)
    char *none = NULL;
    CLAIM(CUH_COMPARE_EXCHANGE(&at.pointer, &none, &target, CUH_RELEASE))
    CLAIM(CUH_EXCHANGE(&at.pointer, NULL, CUH_ACQUIRE) == &target && at.pointer == NULL)
    CLAIM(at.after_byte == 7 && at.after_word == 7)
    return 0;
}
