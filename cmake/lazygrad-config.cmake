# Read by find_package(lazygrad). It defines the target lazygrad::lazygrad.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/lazygrad-targets.cmake)
