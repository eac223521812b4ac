-- Runs a program, and all that it starts, on the stand-in driver.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")
local log = require("standin.log")
local settings = require("standin.settings")

--- From the folder of the program itself: in a build, and when installed.
local PLACES = { "/fake", "/../lib/handlegen" }

---@class FakeRun: FakeLog
---@field ending ProgramEnding

local running = {}

--- Where `prepare` found the stand-in, and the search path that starts there.
local driver_folder, library_path = "", ""

---@param name string
---@param folder string
---@return string
local function with_first(name, folder)
  local rest = os.getenv(name) or ""
  return rest == "" and folder or folder .. ":" .. rest
end

--- Has every later program find the stand-in as libcuda.so.1, and pytest find its plugin.
function running.prepare()
  local home = host.real_path("/proc/self/exe"):match("^(.*)/")
  local place = list.find(PLACES, function(place)
    return host.kind(home .. place .. "/libcuda.so.1") == "file"
  end)
  if not place then
    Problems.exit_on_system_failure(
      ("the fake driver is neither in %s%s nor in %s%s; 'ninja' builds it"):format(
        home,
        PLACES[1],
        home,
        PLACES[2]
      )
    )
  end
  local folder = host.real_path(home .. place)
  if folder:find("[:;]") then
    Problems.exit_on_system_failure(
      ("the loader cannot search %s, because of the colon or semicolon"):format(folder)
    )
  end
  driver_folder, library_path = folder, with_first("LD_LIBRARY_PATH", folder)
  host.set_variable("PYTHONPATH", with_first("PYTHONPATH", folder .. "/python"))
  host.set_variable("CUHANDLE_DRIVER", nil)
end

--- A process can start another log in the folder, as each worker of pytest-xdist does.
---@param folder string
---@return string
local function take_logs(folder)
  local contents = {}
  for _, name in ipairs(list.keys(host.list(folder) or {})) do
    contents[#contents + 1] = name:find("^log") and files.read(folder .. "/" .. name) or nil
  end
  files.remove_flat_folder(folder)
  return table.concat(contents)
end

---@param program string[]
---@param chosen FakeSettings
---@param how { output: "stdout"|"stderr"|"nowhere", limit: number?, lists_calls: boolean? }
---@return FakeRun
function running.run(program, chosen, how)
  local folder = files.make_temporary_folder()
  -- A wheel has no links, and a program that loaded a copy by this name would have two drivers.
  assert(host.make_link(driver_folder .. "/libcuda.so.1", folder .. "/libcuda.so"))
  host.set_variable("LD_LIBRARY_PATH", folder .. ":" .. library_path)
  assert(io.open(folder .. "/log", "wb")):close()
  settings.export(chosen)
  host.set_variable("HANDLEGEN_FAKE_LOG", folder .. "/log")
  host.set_variable("HANDLEGEN_FAKE_CALLS", how.lists_calls and "1" or nil)
  local ending, failure = host.run_program(program, how.output, how.limit)
  local logged = log.read(take_logs(folder))
  if not ending then
    Problems.exit_now(nil, nil, "cannot run " .. failure)
  end
  return list.merge(logged, { ending = ending })
end

return running
