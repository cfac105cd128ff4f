add_folder_library(server USES core config nbt gen net PACKAGES libuv sqlite3 json-c libpng libcurl libedit libmicrohttpd)
embed_web(server)

add_executable(terrablock cli/main.c)
target_link_libraries(terrablock PRIVATE server)
