# The WebAssembly modules. TypeScript embeds A.wasm and B.wasm by importing "wasm:A+B".

file(GLOB WASM_GLUE_SOURCES CONFIGURE_DEPENDS src/wasm/*.c)
set(WASM_FEATURES -msimd128 -mbulk-memory -mnontrapping-fptoint)

# The module is embedded in every page that uses it, so only the kernels trade size for speed.
set_source_files_properties(${KERNEL_SOURCES} PROPERTIES COMPILE_OPTIONS -O3)
# These unroll their hot loops themselves. Unrolling the rest too would add 7 KB after gzip, and no speed.
set(VECTOR_SOURCES ${KERNEL_SOURCES})
list(FILTER VECTOR_SOURCES INCLUDE REGEX "/(attention|elementwise|linear|reduce|random|sort)/[^/]+$|/(along_axis|copy|count|depthwise|untiled|pool|winograd)\\.c$")
set_source_files_properties(${VECTOR_SOURCES} PROPERTIES COMPILE_OPTIONS "-O2;-fno-unroll-loops;-fno-vectorize")

# What runs once, when a graph is built or a run is planned, is made as small as it can be.
set(PLANNING_SOURCES ${ENGINE_SOURCES})
list(FILTER PLANNING_SOURCES INCLUDE REGEX "/src/(graph|ops|autodiff|passes|schedule|runtime)/[^/]+$|/cpu/(bind|attention)\\.c$")
list(FILTER PLANNING_SOURCES EXCLUDE REGEX "/evaluate\\.c$")
set_source_files_properties(${PLANNING_SOURCES} PROPERTIES COMPILE_OPTIONS -Oz)

function(lazygrad_configure_wasm target)
  lazygrad_configure(${target})
  target_compile_definitions(${target} PRIVATE NDEBUG)
  target_compile_options(${target} PRIVATE -Os ${WASM_FEATURES})
endfunction()

# The engines differ only in the thread pool, so all else is compiled once.
set(POOL_SOURCE ${PROJECT_SOURCE_DIR}/src/cpu/parallel.c)
list(REMOVE_ITEM ENGINE_SOURCES ${POOL_SOURCE})
add_library(common OBJECT ${ENGINE_SOURCES} ${WASM_GLUE_SOURCES})
lazygrad_configure_wasm(common)

# A module of the whole engine. Its exports are the functions marked LG_API.
function(lazygrad_add_engine name)
  add_executable(${name} $<TARGET_OBJECTS:common> ${POOL_SOURCE})
  lazygrad_configure_wasm(${name})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm)
  target_link_options(${name} PRIVATE
    -O2 ${WASM_FEATURES} --no-entry -sSTANDALONE_WASM
    # Libraries we do not use would still be compiled on the first build.
    -sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0 -sFILESYSTEM=0 -sSUPPORT_LONGJMP=0
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sABORTING_MALLOC=0
    -sALLOW_TABLE_GROWTH -Wl,--growable-table
    # With the stack below the data, an overflow traps instead of overwriting it.
    -sSTACK_SIZE=256KB -Wl,--stack-first)
endfunction()

lazygrad_add_engine(engine)
target_link_options(engine PRIVATE -sINITIAL_HEAP=1MB)

# Workers run only kernels, which never allocate, so the C library needs no locks. Emscripten is therefore
# not told about threads, and the linker alone makes the memory shared. threads.ts repeats its initial size.
lazygrad_add_engine(engine-shared)
target_sources(engine-shared PRIVATE src/wasm/threads/stack.c)
target_compile_options(engine-shared PRIVATE -matomics)
target_link_options(engine-shared PRIVATE
  -sIMPORTED_MEMORY -sINITIAL_MEMORY=2MB -Wl,--shared-memory,--no-check-features,--export=__stack_pointer)

# A module with no C library, on a memory that it is given. The linker is called directly, with any further arguments.
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config${EMCC_SUFFIX} LLVM_ROOT
  OUTPUT_VARIABLE llvm_root OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
function(lazygrad_add_bare_module name objects)
  add_custom_command(OUTPUT ${name}.wasm DEPENDS ${objects} $<TARGET_OBJECTS:${objects}>
    COMMAND ${llvm_root}/wasm-ld $<TARGET_OBJECTS:${objects}> -o ${name}.wasm ${ARGN}
      --no-entry --import-memory --strip-all --compress-relocations --stack-first)
  add_custom_target(${name} ALL DEPENDS ${name}.wasm)
endfunction()

# The matrix tiles again, with relaxed SIMD, to run on an engine's memory. They have no data or stack, and a tile
# that came to need a stack would trap at once.
add_library(relaxed-tiles OBJECT src/kernels/gemm/tiles.c)
lazygrad_configure(relaxed-tiles)
target_compile_options(relaxed-tiles PRIVATE ${WASM_FEATURES} -mrelaxed-simd -matomics -fvisibility=default)
set(TILE_OPTIONS --export-dynamic -z stack-size=16)
lazygrad_add_bare_module(tiles relaxed-tiles ${TILE_OPTIONS})
lazygrad_add_bare_module(tiles-shared relaxed-tiles ${TILE_OPTIONS} --shared-memory --max-memory=4294967296)

# What unpacks the other modules. embedded.ts leaves it one page of memory for its stack and data.
add_library(unpacker OBJECT src/wasm/unpack/unpack.c)
lazygrad_configure(unpacker)
target_compile_options(unpacker PRIVATE -Os)
lazygrad_add_bare_module(unpack unpacker -z stack-size=1024 --initial-memory=65536)
