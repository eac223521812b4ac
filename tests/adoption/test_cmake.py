"""out/ as a part of another CMake project."""

import re

import pytest
from test_vendoring import DEFAULT, ON_FAKE

from project import run, toolkit

LIBRARY = """cmake_minimum_required(VERSION 3.16)
project(mine C)
set(CMAKE_C_STANDARD 99) # which the layer has to raise for its clients
add_subdirectory(out)
add_library(mine STATIC mine.c)
target_link_libraries(mine PUBLIC cuhandle::cuhandle)
install(TARGETS mine EXPORT mineTargets)
install(EXPORT mineTargets DESTINATION lib/cmake/mine)
add_library(embedding SHARED mine.c)
target_link_libraries(embedding PRIVATE cuhandle::cuhandle)
set_target_properties(embedding PROPERTIES C_VISIBILITY_PRESET hidden)
"""
USER = """cmake_minimum_required(VERSION 3.16)
project(user C)
find_package(cuhandle REQUIRED)
include(${CMAKE_PREFIX_PATH}/lib/cmake/mine/mineTargets.cmake)
add_executable(main main.c)
target_link_libraries(main mine)
"""


@pytest.fixture
def library(project):
    project.keep_only("context", "stream")
    project("generate")
    project.write("mine.c", "#if __STDC_VERSION__ < 201112L\n#error\n#endif\n" + DEFAULT)
    project.write("CMakeLists.txt", LIBRARY)
    return project


def configure(project, source, folder, *options, **more):
    return run(
        "cmake", "-G", "Ninja", "-S", source, "-B", folder, *options, cwd=project.folder, **more
    )


def test_library_installs_with_the_layer_and_a_shared_one_exports_none_of_it(library):
    prefix = library.folder / "prefix"
    configure(library, ".", "b", f"-DCMAKE_INSTALL_PREFIX={prefix}")
    run("ninja", "-C", "b", "install", cwd=library.folder)
    shared = library.folder / "b/libembedding.so"
    assert "cuh_create_stream_handle" in run("nm", shared).stdout
    assert "cuh_" not in run("nm", "-D", "--defined-only", shared).stdout

    run("rm", "-r", library.out, library.folder / "b")
    main = "#include <cuhandle.h>\nint use_cuh(void);\nint main(void) { return use_cuh(); }"
    library.write("user/main.c", main)
    library.write("user/CMakeLists.txt", USER)
    configure(library, "user", "u", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("ninja", "-C", "u", cwd=library.folder)
    run(library.folder / "u/main", env=ON_FAKE)


def test_toolkit_root_comes_before_cuda_home_and_a_wrong_one_is_an_error(library):
    env = {"CUDA_HOME": toolkit("13.2")}
    configure(library, ".", "b", f"-DCUDAToolkit_ROOT={toolkit('12.4')}", env=env)
    commands = (library.folder / "b/build.ninja").read_text()
    assert set(re.findall(r"toolkit-[\d.]+", commands)) == {"toolkit-12.4"}
    refused = configure(library, ".", "c", "-DCUDAToolkit_ROOT=/nowhere", env=env, status=1)
    assert "No CUDA Toolkit" in refused.stderr


def test_layer_takes_the_toolkit_that_the_project_has_found(library):
    include = next(toolkit("12.4").glob("targets/*/include"))
    found = f"set(CUDAToolkit_INCLUDE_DIRS {include})\nadd_subdirectory"
    library.write("CMakeLists.txt", LIBRARY.replace("add_subdirectory", found))
    configure(library, ".", "b", env={"CUDA_HOME": toolkit("13.2")})
    commands = (library.folder / "b/build.ninja").read_text()
    assert set(re.findall(r"toolkit-[\d.]+", commands)) == {"toolkit-12.4"}
