api "sqlite" {
  header = "sqlite3.h",
  files = { "libsqlite3.so.0" },
  status = "int",
  success = "SQLITE_OK",
  statuses = {
    SQLITE_NOMEM = "CUDA_ERROR_OUT_OF_MEMORY",
    SQLITE_CANTOPEN = "CUDA_ERROR_FILE_NOT_FOUND",
    SQLITE_IOERR_READ = "CUDA_ERROR_OPERATING_SYSTEM",
  },
  gives_on_failure = true,
  status_name = "sqlite3_errstr",
}

resource "database" {
  api = "sqlite",
  type = "sqlite3 *",
  lives_in_context = false,
  made_by = {
    { "sqlite3_open(file, out)", samples = { file = '":memory:"' } },
  },
  ended_by = {
    { "sqlite3_close(it)", needs_context = false, breaks_capture = false, running_work = "spares" },
  },
}

resource "statement" {
  api = "sqlite",
  type = "sqlite3_stmt *",
  lives_in_context = false,
  made_by = {
    {
      "sqlite3_prepare_v2(database, text, length, out, rest)",
      parents = { database = "database" },
      samples = { text = '"select 1"', length = "-1" },
    },
  },
  ended_by = {
    {
      "sqlite3_finalize(it)",
      needs_context = false,
      breaks_capture = false,
      running_work = "spares",
    },
  },
}

handle "DatabaseHandle" { doc = "A connection.", raw = "sqlite3 *" }
handle "StatementHandle" { doc = "A statement.", raw = "sqlite3_stmt *" }

factory "open_database" {
  doc = "Opens a database.",
  returns = "DatabaseHandle",
  params = { "const char *file" },
  create = "sqlite3_open(file, out)",
}

factory "prepare_statement" {
  doc = "Compiles a statement.",
  returns = "StatementHandle",
  params = { "DatabaseHandle h_database", "const char *text" },
  create = "sqlite3_prepare_v2(h_database, text, -1, out, NULL)",
}
