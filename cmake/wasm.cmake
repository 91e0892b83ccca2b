# The WebAssembly modules. TypeScript embeds NAME.wasm by importing "wasm:NAME".

file(GLOB WASM_GLUE_SOURCES CONFIGURE_DEPENDS src/wasm/*.c)
set(WASM_FEATURES -msimd128 -mbulk-memory -mnontrapping-fptoint)

# The module is embedded in every page that uses it, so only the kernels trade size for speed.
set_source_files_properties(${KERNEL_SOURCES} PROPERTIES COMPILE_OPTIONS -O3)

# A module of the whole engine. Its exports are the functions marked LG_API.
function(lazygrad_add_engine name)
  add_executable(${name} ${ENGINE_SOURCES} ${WASM_GLUE_SOURCES})
  lazygrad_configure(${name})
  set_target_properties(${name} PROPERTIES SUFFIX .wasm)
  target_compile_definitions(${name} PRIVATE NDEBUG)
  target_compile_options(${name} PRIVATE -Os ${WASM_FEATURES})
  target_link_options(${name} PRIVATE
    -O2 ${WASM_FEATURES} --no-entry
    # Libraries we do not use would still be compiled on the first build.
    -sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0 -sFILESYSTEM=0 -sSUPPORT_LONGJMP=0
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sABORTING_MALLOC=0 -sINITIAL_HEAP=1MB
    -sALLOW_TABLE_GROWTH -Wl,--growable-table
    # With the stack below the data, an overflow traps instead of overwriting it.
    -sSTACK_SIZE=256KB -Wl,--stack-first)
endfunction()

lazygrad_add_engine(engine)
target_link_options(engine PRIVATE -sSTANDALONE_WASM)
