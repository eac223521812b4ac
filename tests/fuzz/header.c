/* Both readers of a CUDA header, on any bytes. */
#include "../../gen/header_scan.h"
#include "../../templates/tests/support/explanations.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void check_declaration(const Declaration *declaration, void *data)
{
    (void)data;
    if (strlen(declaration->text) >= sizeof declaration->text ||
        strlen(declaration->file) >= sizeof declaration->file) {
        abort();
    }
}

static void check_explanation(const Explanation *explanation, void *data)
{
    (void)data;
    if (explanation->name[0] == '\0' || explanation->number < 0 || explanation->line < 1 ||
        strpbrk(explanation->text, "\r\n") != NULL || strstr(explanation->text, "  ") != NULL) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ExplanationError error = {0};
    header_scan((const char *)data, size, check_declaration, NULL);
    if (!explanations_read((const char *)data, size, "FIRST", check_explanation, NULL, &error) &&
        error.message == NULL) {
        abort();
    }
    return 0;
}
