# The hand-written thread tests, for a cross build of out/.
cmake_minimum_required(VERSION 3.16)
project(platform_tests C)
set(root "${CMAKE_CURRENT_LIST_DIR}/../..")
add_subdirectory("${root}/out" out)
find_package(Threads REQUIRED)
find_library(cmocka_LIBRARY cmocka)
find_path(cmocka_INCLUDE_DIR cmocka.h)

add_executable(test_threads
  ../c/test_threads.c ../c/races.c ../c/stress.c ../c/suite.c ../c/support.c
  "${root}/out/tests/allocations.c" "${root}/out/tests/recording_host.c")
target_compile_definitions(test_threads PRIVATE _GNU_SOURCE)
target_include_directories(test_threads PRIVATE "${root}/out/src" "${root}/out/tests" "${cmocka_INCLUDE_DIR}")
target_link_libraries(test_threads cuhandle::cuhandle cuhandle::fake ${cmocka_LIBRARY} Threads::Threads
  -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free -shared-libgcc)
