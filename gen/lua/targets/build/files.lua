-- The files with which the output builds on its own.
local layer_view = require("targets.c.layer")
local list = require("util.list")
local listing = require("targets.listing")

---@type Target
return function(model, surroundings)
  local function stems(pattern)
    return list.filter_map(surroundings.earlier, function(path)
      return path:match(pattern)
    end)
  end
  local files = {
    library = stems("^(src/.*)%.c$"),
    fake = stems("^(tests/fake/.*)%.c$"),
    tests = stems("^(tests/.*)%.c$"),
    device = stems("^(tests/device/.*)%.c$"),
    function_tests = list.concat(
      stems("^(tests/families/.*)%.c$"),
      stems("^(tests/fixtures/.*)%.c$")
    ),
  }
  return list.concat(
    listing.rendered(list.merge(layer_view(model), { files = files }), {
      ["build/build.ninja.in"] = "build.ninja",
      ["build/layer.ninja.in"] = "layer.ninja",
      ["build/CMakeLists.txt.in"] = "CMakeLists.txt",
      ["build/gitignore.in"] = ".gitignore",
    }),
    listing.copied(model, surroundings, "build/tools/", "tools/")
  )
end
