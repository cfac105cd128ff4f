cmake_minimum_required(VERSION 3.25)
project(terrablock VERSION 0.1.0 LANGUAGES C CXX)

option(TERRABLOCK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TERRABLOCK_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(TERRABLOCK_TESTS "Build the tests and benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
# Assertions stay on: a crash is better than a wrong region on disk.
set(CMAKE_C_FLAGS_RELEASE "-O3 -g1")
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

add_compile_definitions(_GNU_SOURCE TERRABLOCK_VERSION="${PROJECT_VERSION}")
# Fused multiply-add would round differently from one processor to the next, and so change blocks.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
# A newer compiler's new warning should stop a developer, and not a user.
if(TERRABLOCK_TESTS OR TERRABLOCK_SANITIZE)
    add_compile_options(-Werror)
endif()

include(cmake/sanitize.cmake)
include(cmake/embed.cmake)
include(cmake/folder.cmake)
include(cmake/web.cmake)
foreach(folder core config nbt gen net server packaging)
    add_subdirectory(${folder})
endforeach()

if(TERRABLOCK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
