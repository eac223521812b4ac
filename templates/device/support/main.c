#include "samples.h"

extern const struct CMUnitTest factory_tests[];
extern const struct CMUnitTest catalogue_tests[];

int main(int argc, char **argv)
{
    static const struct CMUnitTest *const lists[] = {factory_tests, catalogue_tests, NULL};
    static const Suite suite = {
        .name = "device",
        .description = "Tries each factory on a real driver, and measures the catalogue's facts.",
        .lists = lists,
        .places = places,
        .can_run = device_is_there,
    };
    exporter_run_if_asked(argc, argv);
    return runner_main(argc, argv, &suite);
}
