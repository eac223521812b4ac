/* The table of what the tests measure: function, resource, fact, value, driver and GPU. */
#include "facts.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char row[512];
static const char *table_path;

void table_prepare_row(const char *function, const char *resource, const char *fact,
                       const char *value)
{
    char gpu[128] = "";
    MUST(DRIVER(cuDeviceGetName, 2000)(gpu, sizeof gpu, 0));
    snprintf(row, sizeof row, "%s\t%s\t%s\t%s\t%d\t%s\n", function, resource, fact, value,
             device_driver_version(), gpu);
    table_path = getenv("MEASURED_TABLE");
}

/* Several tests run at once, and one appended write keeps each row whole. */
void table_write_row(void)
{
    int table = table_path != NULL ? open(table_path, O_WRONLY | O_APPEND | O_CREAT, 0666) : -1;
    if (table_path != NULL && (write(table, row, strlen(row)) < 0 || close(table) != 0)) {
        _Exit(EXIT_FAILURE);
    }
}
