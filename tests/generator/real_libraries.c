/* Calls the real SQLite and zstd through their handles. It is built with LeakSanitizer. */
#include <assert.h>
#include <cuhandle.h>
#include <sqlite3.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

static void use_sqlite(void)
{
    cuh_DatabaseHandle database;
    cuh_StatementHandle statement, wrong;
    int why = 0;
    assert(cuh_open_database(&database, "no/such/folder", &why) == CUDA_ERROR_FILE_NOT_FOUND);
    assert(why == SQLITE_CANTOPEN);
    assert(cuh_open_database(&database, ":memory:", NULL) == CUDA_SUCCESS);
    assert(cuh_prepare_statement(&statement, database, "select 6 * 7", NULL) == CUDA_SUCCESS);
    assert(cuh_prepare_statement(&wrong, database, "choose", &why) == CUDA_ERROR_UNKNOWN);
    assert(why == SQLITE_ERROR);
    cuh_release(&database);
    assert(sqlite3_step(statement.raw) == SQLITE_ROW);
    assert(sqlite3_column_int(statement.raw, 0) == 42);
    cuh_release(&statement);
    assert(sqlite3_memory_used() == 0);
}

static void use_zstd(void)
{
    cuh_CompressorHandle compressor;
    int64_t why = 0;
    char packed[128], unpacked[8];
    assert(cuh_create_compressor(&compressor, 99, &why) == CUDA_ERROR_UNKNOWN);
    assert(ZSTD_getErrorCode(why) == ZSTD_error_parameter_outOfBound);
    assert(cuh_create_compressor(&compressor, 12, &why) == CUDA_SUCCESS && !ZSTD_isError(why));
    size_t size = ZSTD_compress2(compressor.raw, packed, sizeof packed, "handles", 8);
    cuh_release(&compressor);
    assert(ZSTD_decompress(unpacked, sizeof unpacked, packed, size) == 8);
    assert(strcmp(unpacked, "handles") == 0);
}

int main(void)
{
    use_sqlite();
    use_zstd();
}
