add_folder_library(gen USES core config bz2
                   PACKAGES gdal proj libseccomp libxml-2.0 libzip yajl assimp libpng geos sqlite3 json-c expat zlib libcurl)
embed_files(gen built_in_styles ${CMAKE_CURRENT_SOURCE_DIR} *.style)
