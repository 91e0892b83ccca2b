# cmake -DFILE=NAME -P xz.cmake writes NAME.xz. The build needs CMake anyway, and CMake has liblzma inside.
file(ARCHIVE_CREATE OUTPUT ${FILE}.xz PATHS ${FILE} FORMAT raw COMPRESSION XZ)
