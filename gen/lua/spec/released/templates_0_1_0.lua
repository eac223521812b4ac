-- The names that release 0.1.0 gave its templates, which `--templates` folders may still use.

local release = {
  version = "0.1.0",

  --- Each file's name today, and the checksum of its text in that release.
  ---@type table<string, { [1]: string, [2]: integer }>
  files = {
    ["CMakeLists.txt.in"] = { "build/CMakeLists.txt.in", 427258422787 },
    ["MANIFEST.in.in"] = { "cython/MANIFEST.in.in", 987571933614 },
    ["annotations.lua.in"] = { "docs/annotations.lua.in", 281450694046 },
    ["api.md.in"] = { "docs/api.md.in", 355137849602 },
    ["build.ninja.in"] = { "build/build.ninja.in", 705627925231 },
    ["capi.pxd.in"] = { "cython/capi.pxd.in", 518672784285 },
    ["driver_table.c.in"] = { "c/driver_table.c.in", 356786976950 },
    ["driver_table.h.in"] = { "c/driver_table.h.in", 434848589372 },
    ["error_table.c.in"] = { "c/error_table.c.in", 979611321763 },
    ["exceptions.py.in"] = { "cython/exceptions.py.in", 254484240422 },
    ["fake/calls.c"] = { "tests/fake/calls.c", 1011197926438 },
    ["fake/context/contexts.c"] = { "tests/fake/contexts.c", 68722805884 },
    ["fake/deviceptr/imports.c"] = { "tests/fake/pools.c", 316303536595 },
    ["fake/fake.h"] = { "tests/fake/fake.h", 597416294496 },
    ["fake/graph/graphs.c"] = { "tests/fake/graphs.c", 493069605239 },
    ["fake/graph/graphs.h"] = { "tests/fake/graphs.h", 68140668706 },
    ["fake/internal.h"] = { "tests/fake/internal.h", 782517043383 },
    ["fake/loading.c"] = { "tests/fake/loading.c", 325256306908 },
    ["fake/objects.c"] = { "tests/fake/objects.c", 114262934992 },
    ["fake_functions.c.in"] = { "tests/fake_functions.c.in", 463310277899 },
    ["fake_functions.h.in"] = { "tests/fake_functions.h.in", 1026574485430 },
    ["family.c.in"] = { "c/family.c.in", 635164208248 },
    ["family_tests.c.in"] = { "tests/family_tests.c.in", 174534335523 },
    ["fixtures/context/context_fixtures.c"] = {
      "runtime/context/fixtures/context_fixtures.c",
      526487947884,
    },
    ["fixtures/deferred/deferred_fixtures.c"] = {
      "runtime/deferred/fixtures/deferred_fixtures.c",
      967956395158,
    },
    ["fixtures/deviceptr/deviceptr_fixtures.c"] = {
      "runtime/deallocator/fixtures/deviceptr_fixtures.c",
      19840921000,
    },
    ["fixtures/fd/fd_fixtures.c"] = { "runtime/fd/fixtures/fd_fixtures.c", 886937619541 },
    ["fixtures/graph/graph_fixtures.c"] = {
      "runtime/graph/fixtures/graph_fixtures.c",
      870519008697,
    },
    ["fixtures/opaque/opaque_fixtures.c"] = {
      "runtime/opaque/fixtures/opaque_fixtures.c",
      463417004318,
    },
    ["gitignore.in"] = { "build/gitignore.in", 1093836222447 },
    ["handles.hpp.in"] = { "cython/handles.hpp.in", 1000947944082 },
    ["handles.pxd.in"] = { "cython/handles.pxd.in", 822782838939 },
    ["handles.pyx.in"] = { "cython/handles.pyx.in", 641203383166 },
    ["header.h.in"] = { "c/header.h.in", 901683616606 },
    ["include/cuhandle_box.h"] = { "c/include/cuhandle_box.h", 404566873911 },
    ["layer.ninja.in"] = { "build/layer.ninja.in", 165189594020 },
    ["ownership.md.in"] = { "docs/ownership.md.in", 564145494613 },
    ["parts/call.c.in"] = { "c/parts/call.c.in", 43774568159 },
    ["parts/checks.c.in"] = { "c/parts/checks.c.in", 271054426481 },
    ["parts/cimports.pxd.in"] = { "cython/parts/cimports.pxd.in", 644069421417 },
    ["parts/direct.c.in"] = { "c/parts/direct.c.in", 888046910507 },
    ["parts/drive.c.in"] = { "tests/parts/drive.c.in", 616529469176 },
    ["parts/fake_behaviour.c.in"] = { "tests/parts/fake_behaviour.c.in", 927817269441 },
    ["parts/fallible.c.in"] = { "c/parts/fallible.c.in", 625824161937 },
    ["parts/fill_box.c.in"] = { "c/parts/fill_box.c.in", 1011657057160 },
    ["parts/hand_written.c.in"] = { "c/parts/hand_written.c.in", 924926425470 },
    ["parts/handle.c.in"] = { "c/parts/handle.c.in", 806862964488 },
    ["parts/kind.c.in"] = { "c/parts/kind.c.in", 287290466762 },
    ["parts/make.c.in"] = { "c/parts/make.c.in", 752863489278 },
    ["parts/members.pxd.in"] = { "cython/parts/members.pxd.in", 630140301411 },
    ["parts/release.c.in"] = { "c/parts/release.c.in", 569404711437 },
    ["parts/release.pxd.in"] = { "cython/parts/release.pxd.in", 229560741066 },
    ["pyproject.toml.in"] = { "cython/pyproject.toml.in", 697921016501 },
    ["python/__init__.pxd"] = { "cython/package/__init__.pxd", 191061644560 },
    ["python/__init__.py"] = { "cython/package/__init__.py", 53885477691 },
    ["python/handles.pyi"] = { "cython/package/handles.pyi", 370234173589 },
    ["python/py.typed"] = { "cython/package/py.typed", 680635743877 },
    ["python/python_host.c"] = { "cython/package/python_host.c", 686972221131 },
    ["python/python_host.h"] = { "cython/package/python_host.h", 470461857668 },
    ["runtime/box.c"] = { "runtime/core/box.c", 984820760702 },
    ["runtime/box.h"] = { "runtime/core/box.h", 347214486146 },
    ["runtime/capture.h"] = { "runtime/core/capture.h", 15716300293 },
    ["runtime/cleanup.c"] = { "runtime/core/cleanup.c", 373397943547 },
    ["runtime/cleanup.h"] = { "runtime/core/cleanup.h", 382369274927 },
    ["runtime/context/primary_context.c"] = { "runtime/context/primary_context.c", 271790639179 },
    ["runtime/context/primary_context.h"] = { "runtime/context/primary_context.h", 889539927458 },
    ["runtime/deferred/deferred.c"] = { "runtime/deferred/deferred.c", 821711195420 },
    ["runtime/deferred/deferred.h"] = { "runtime/deferred/deferred.h", 222504036921 },
    ["runtime/deviceptr/deallocation_stream.c"] = {
      "runtime/deviceptr/deallocation_stream.c",
      657159491969,
    },
    ["runtime/deviceptr/deallocator.c"] = { "runtime/deallocator/deallocator.c", 441324186051 },
    ["runtime/deviceptr/ipc_import.c"] = { "runtime/ipc_import/ipc_import.c", 385210372427 },
    ["runtime/driver.c"] = { "runtime/core/driver.c", 496268537005 },
    ["runtime/driver.h"] = { "runtime/core/driver.h", 777775698562 },
    ["runtime/fd/descriptor.c"] = { "runtime/fd/descriptor.c", 188829443837 },
    ["runtime/graph/graph.h"] = { "runtime/graph/graph.h", 1086180679328 },
    ["runtime/graph/graph_attachment.c"] = { "runtime/graph/graph_attachment.c", 265899989215 },
    ["runtime/graph/graph_copy.c"] = { "runtime/graph/graph_copy.c", 642737507989 },
    ["runtime/graph/graph_exec.c"] = { "runtime/graph/graph_exec.c", 825755652952 },
    ["runtime/graph/graph_hierarchy.c"] = { "runtime/graph/graph_hierarchy.c", 651544121946 },
    ["runtime/graph/graph_index.c"] = { "runtime/graph/graph_index.c", 386338974082 },
    ["runtime/graph/graph_index.h"] = { "runtime/graph/graph_index.h", 810897666652 },
    ["runtime/graph/graph_links.c"] = { "runtime/graph/graph_links.c", 911205778304 },
    ["runtime/graph/graph_node.c"] = { "runtime/graph/graph_node.c", 594000011923 },
    ["runtime/host.c"] = { "runtime/core/host.c", 661158596628 },
    ["runtime/host.h"] = { "runtime/core/host.h", 410441128944 },
    ["runtime/layer.h"] = { "runtime/core/layer.h", 246819972604 },
    ["runtime/library.c"] = { "runtime/core/library.c", 231720940765 },
    ["runtime/library.h"] = { "runtime/core/library.h", 1060917522518 },
    ["runtime/mempool/peer_access.c"] = { "runtime/mempool/peer_access.c", 1094160404896 },
    ["runtime/opaque/buffer.c"] = { "runtime/opaque/buffer.c", 321637570170 },
    ["runtime/os.c"] = { "runtime/core/os_posix.c", 511989332139 },
    ["runtime/os.h"] = { "runtime/core/os.h", 469652413092 },
    ["runtime/registry.c"] = { "runtime/core/registry.c", 599076939225 },
    ["runtime/registry.h"] = { "runtime/core/registry.h", 85429298528 },
    ["runtime/report.c"] = { "runtime/core/report.c", 899393812140 },
    ["runtime/report.h"] = { "runtime/core/report.h", 810689939001 },
    ["runtime/report/caller_reports.c"] = { "runtime/report/caller_reports.c", 970578029772 },
    ["runtime/scope.c"] = { "runtime/core/scope.c", 811487699833 },
    ["runtime/scope.h"] = { "runtime/core/scope.h", 827310643875 },
    ["runtime/table.c"] = { "runtime/core/table.c", 1071591181567 },
    ["runtime/table.h"] = { "runtime/core/table.h", 413057699869 },
    ["samples.c.in"] = { "tests/samples.c.in", 476999304447 },
    ["samples.h.in"] = { "tests/samples.h.in", 764851331409 },
    ["setup.py.in"] = { "cython/setup.py.in", 14165001725 },
    ["steps.h.in"] = { "c/steps.h.in", 931545328210 },
    ["sticky_expectations.c.in"] = { "tests/sticky_expectations.c.in", 234168090168 },
    ["test_functions.c.in"] = { "tests/test_functions.c.in", 708214149897 },
    ["tests/allocations.c"] = { "tests/support/allocations.c", 96924619443 },
    ["tests/allocations.h"] = { "tests/support/allocations.h", 78468181473 },
    ["tests/arguments.c"] = { "tests/support/arguments.c", 899407745190 },
    ["tests/cmocka_include.h"] = { "tests/support/cmocka_include.h", 32410529277 },
    ["tests/explanations.c"] = { "tests/support/explanations.c", 790273575278 },
    ["tests/explanations.h"] = { "tests/support/explanations.h", 897458202106 },
    ["tests/recording_host.c"] = { "tests/support/recording_host.c", 920459252461 },
    ["tests/recording_host.h"] = { "tests/support/recording_host.h", 559027867142 },
    ["tests/sticky_expectations.h"] = { "tests/support/sticky_expectations.h", 342039922009 },
    ["tests/subject.h"] = { "tests/support/subject.h", 670937581736 },
    ["tests/sweep.c"] = { "tests/support/sweep.c", 807678676714 },
    ["tests/test_sticky.c"] = { "tests/support/test_sticky.c", 522045597262 },
    ["tests/toolkit.c"] = { "tests/support/toolkit.c", 1083340027806 },
    ["tests/toolkit.h"] = { "tests/support/toolkit.h", 750918402091 },
    ["tests/trial.c"] = { "tests/support/trial.c", 335599804709 },
    ["tests/trial.h"] = { "tests/support/trial.h", 564882905210 },
    ["tools/find-cuda.sh"] = { "build/tools/find-cuda.sh", 657602300370 },
    ["types.c.in"] = { "c/types.c.in", 310339313938 },
    ["types.h.in"] = { "c/types.h.in", 151113249177 },
    ["vocabulary.md.in"] = { "docs/vocabulary.md.in", 131878768483 },
  },

  --- Where a user's own files go, as a pattern and its replacement. The first match counts.
  ---@type { [1]: string, [2]: string }[]
  folders = {
    { "^runtime/([^/]*)$", "runtime/core/%1" },
    { "^fake/([^/]*)$", "tests/fake/%1" },
    { "^fake/([^/]*)/", "runtime/%1/fake/" },
    { "^fixtures/([^/]*)$", "runtime/core/fixtures/%1" },
    { "^fixtures/([^/]*)/", "runtime/%1/fixtures/" },
    { "^include/", "c/include/" },
    { "^python/", "cython/package/" },
    { "^tests/([^/]*%.[ch])$", "tests/support/%1" },
    { "^tools/", "build/tools/" },
  },

  --- Names in the C of that release, as a pattern and its replacement.
  ---@type { [1]: string, [2]: string }[]
  identifiers = {
    { "(cuh_box)_keep%(", "%1_retain_fast(" },
    { "(cuh_%u%w*)_keep%(", "%1_retain_fast(" },
    { "(}})_keep%(", "%1_retain_fast(" },
  },
}

release.checksums = {}
for name, file in pairs(release.files) do
  release.checksums[name] = file[2]
end

---@param name string
---@return string
function release.next_name(name)
  if release.files[name] then
    return release.files[name][1]
  end
  for _, rule in ipairs(release.folders) do
    if name:find(rule[1]) then
      return (name:gsub(rule[1], rule[2]))
    end
  end
  return name
end

return release
