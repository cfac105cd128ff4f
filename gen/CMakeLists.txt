add_folder_library(gen USES core config bz2
                   PACKAGES gdal proj libseccomp libxml-2.0 libzip yajl assimp libpng geos sqlite3 json-c expat zlib libcurl)
embed_files(gen built_in_styles ${CMAKE_CURRENT_SOURCE_DIR} *.style)
# Nothing reads the exception flags, and keeping them would keep loops with a condition on floats from vectors.
file(GLOB grid_sources field/*.c geo/*.c layers/*.c sources/w*.c terrain/site.c)
set_property(SOURCE ${grid_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-trapping-math)
