# Builds the engine: to WebAssembly under emcmake, and otherwise as a native static library.
cmake_minimum_required(VERSION 3.21)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
file(READ package.json package_json)
string(JSON package_version GET "${package_json}" version)
project(lazygrad VERSION ${package_version} LANGUAGES C)

# Off by default, so that a new compiler's new warning never stops an install.
option(LAZYGRAD_WERROR "Treat warnings as errors" OFF)
option(LAZYGRAD_TESTS "Build the C tests" OFF)
option(LAZYGRAD_FUZZER "Build the libFuzzer target, which needs Clang" OFF)
set(LAZYGRAD_SANITIZE "" CACHE STRING "Sanitizers for the native build, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

file(GLOB_RECURSE ENGINE_SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER ENGINE_SOURCES EXCLUDE REGEX "/src/wasm/([^/]+/)?[^/]+$")
file(GLOB_RECURSE KERNEL_SOURCES CONFIGURE_DEPENDS src/kernels/*.c)

# What all of our C is compiled with, on every platform.
function(lazygrad_configure target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/include)
  target_compile_definitions(${target} PRIVATE LG_VERSION="${PROJECT_VERSION}")
  # A fused multiply-add rounds once instead of twice, so contraction would make results depend on the host.
  target_compile_options(${target} PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno)
  if(LAZYGRAD_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
else()
  include(cmake/native.cmake)
endif()
