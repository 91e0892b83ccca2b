# From the root of the repository:
#   cmake -S . -B build/library && cmake --build build/library
#   cmake --install build/library --prefix "$PWD/build/prefix"
#   cmake -S examples/c -B build/example -DCMAKE_PREFIX_PATH="$PWD/build/prefix"
#   cmake --build build/example && build/example/fit_line
cmake_minimum_required(VERSION 3.21)
project(fit_line LANGUAGES C)

find_package(lazygrad REQUIRED)
add_executable(fit_line fit_line.c)
target_link_libraries(fit_line PRIVATE lazygrad::lazygrad)
