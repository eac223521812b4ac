-- Finds the headers of a CUDA Toolkit.
local Problems = require("util.problems")
local files = require("util.files")
local host = require("host")
local list = require("util.list")

--- The folder two levels above the nvcc on PATH.
---@return string?
local function home_of_nvcc()
  for folder in (os.getenv("PATH") or ""):gmatch("[^:]+") do
    local nvcc = files.join(folder, "nvcc")
    if host.kind(nvcc) == "file" then
      local home = host.real_path(nvcc):match("^(.*)/[^/]*/[^/]*$")
      return home ~= "" and home or "/"
    end
  end
end

---@param cuda_home string?
---@return string home
---@return string chooser
local function choose_home(cuda_home)
  if cuda_home then
    return cuda_home, "--cuda-home"
  end
  for _, variable in ipairs({ "CUDA_HOME", "CUDA_PATH" }) do
    local home = os.getenv(variable)
    if home and home ~= "" then
      return home, variable
    end
  end
  local home = home_of_nvcc()
  return home or "/usr/local/cuda", home and "the nvcc on PATH" or "the default"
end

--- Only the first toolkit that is named counts, so that a wrong setting never passes unnoticed.
---@param cuda_home string?
---@return string include
return function(cuda_home)
  local home, chooser = choose_home(cuda_home)
  local candidates = { home .. "/include" }
  for _, target in ipairs(list.keys(host.list(home .. "/targets") or {})) do
    table.insert(candidates, ("%s/targets/%s/include"):format(home, target))
  end
  local include = list.find(candidates, function(folder)
    return host.kind(folder .. "/cuda.h") == "file"
  end)
  if not include then
    local message = "no cuda.h in include/ or targets/*/include/ of this toolkit, named by %s"
    Problems.exit_now(home, nil, message:format(chooser))
  end
  ---@cast include -nil
  for _, name in ipairs({ "cudaTypedefs.h", "driver_types.h" }) do
    if host.kind(files.join(include, name)) ~= "file" then
      Problems.exit_now(files.join(include, name), nil, "this header is missing from the toolkit")
    end
  end
  -- The preprocessor would take a leading dash for an option.
  return include:sub(1, 1) == "-" and "./" .. include or include
end
