# The native static library, its installation, and the C tests.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(LAZYGRAD_SANITIZE)
  add_compile_options(-fsanitize=${LAZYGRAD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${LAZYGRAD_SANITIZE})
endif()
if(LAZYGRAD_SANITIZE MATCHES address)
  set_source_files_properties(src/base/memory.c PROPERTIES COMPILE_DEFINITIONS LG_ADDRESS_SANITIZER)
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_package(Threads REQUIRED)

add_library(lazygrad STATIC ${ENGINE_SOURCES})
add_library(lazygrad::lazygrad ALIAS lazygrad)
lazygrad_configure(lazygrad)
set_target_properties(lazygrad PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(lazygrad INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(lazygrad PUBLIC m Threads::Threads)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lazygrad)
install(TARGETS lazygrad EXPORT lazygrad-targets)
install(FILES src/include/lazygrad.h TYPE INCLUDE)
install(EXPORT lazygrad-targets NAMESPACE lazygrad:: DESTINATION ${package_folder})
write_basic_package_version_file(lazygrad-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/lazygrad-config.cmake ${PROJECT_BINARY_DIR}/lazygrad-config-version.cmake
  DESTINATION ${package_folder})

if(LAZYGRAD_TESTS)
  enable_testing()
  file(GLOB test_sources CONFIGURE_DEPENDS tests/c/*_test.c)
  foreach(source ${test_sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    lazygrad_configure(${name})
    target_link_libraries(${name} PRIVATE lazygrad)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()

if(LAZYGRAD_FUZZER)
  target_compile_options(lazygrad PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  # A huge tensor then meets the engine's own out-of-memory path, and costs no time.
  set_property(SOURCE src/base/memory.c APPEND PROPERTY COMPILE_DEFINITIONS LG_LARGEST_ALLOCATION=1048576)
  file(GLOB fuzzer_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
  add_executable(api_fuzzer ${fuzzer_sources})
  lazygrad_configure(api_fuzzer)
  target_link_libraries(api_fuzzer PRIVATE lazygrad -fsanitize=fuzzer)
endif()
