---@meta host
-- What the C side offers. This file is only read by editors and the type checker.

---@alias FileKind "file"|"folder"|"link"|"other"

---@class ScannedDeclaration
---@field file string
---@field line integer
---@field text string
---@field deprecated boolean
---@field braces string? From after its first opening brace through the closing one.
---@field braces_line integer?

---@class ProgramEnding
---@field code integer As a shell gives it.
---@field signal string? The one that ended it.
---@field is_late boolean It ran past its limit, and was killed.
---@field interruption integer The signal that handlegen itself got meanwhile, or zero.
---@field seconds number

---@class host
---@field version string
---@field embedded fun(prefix: string): table<string, string> Contents by the rest of the path.
---@field charge_to fun(file: string) Starts the time and memory budget, or changes whom it blames.
---@field end_budget fun()
---@field evaluate fun(text: string, words: string[]): Declaration[], integer, string?, integer, integer The declarations, the last line, any failure, and the instructions and values used.
---@field compile_template fun(text: string): string?, integer, string
---@field template_steps fun(filters: table, include: function): function, ... What a compiled template takes.
---@field new_text fun(): userdata What a template writes to. `tostring` gives it all.
---@field scan_definitions fun(source: string): string[] The external functions of a C file.
---@field scan_names fun(source: string, prefix: string): string[] What follows the prefix, in each C name that starts with it.
---@field wrap_c fun(text: string): string
---@field scan_declarations fun(preprocessed: string, name_prefix: string): ScannedDeclaration[]
---@field kind fun(path: string): FileKind?, string, integer Follows links.
---@field list fun(folder: string): table<string, FileKind>?, string Does not follow links.
---@field read fun(path: string, limit: integer): string?, string
---@field real_path fun(path: string): string
---@field is_terminal fun(descriptor: integer): boolean
---@field make_folder fun(path: string): boolean?, string
---@field open_folder fun(path: string, exclusive: boolean): integer?, string Waits for its lock.
---@field close_folder fun(folder: integer)
---@field create_file fun(folder: integer, path: string, text: string): boolean?, string
---@field rename_file fun(folder: integer, path: string, new_name: string): boolean?, string
---@field remove fun(folder: integer, path: string, is_folder: boolean?): boolean?, string
---@field start fun(arguments: string[], input: string?): userdata?, string
---@field finish fun(process: userdata): boolean, string, string Success, output, errors.
---@field run_program fun(arguments: string[], output: "stdout"|"stderr"|"nowhere", limit: number?): ProgramEnding?, string
---@field set_variable fun(name: string, value: string?): boolean?, string For the programs that it runs.
---@field make_temporary_folder fun(pattern: string): string?, string The pattern ends in XXXXXX.
---@field make_link fun(target: string, path: string): boolean?, string
local host = {}

return host
