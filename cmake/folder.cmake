find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Makes the current folder a library. Its headers are reachable only through a link that its dependents
# inherit, so an include that points up the order of folders does not compile.
#   USES      other folders, or libraries that pkg-config does not know
#   PACKAGES  pkg-config names
function(add_folder_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;PACKAGES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.c$")
    add_library(${name} STATIC ${sources})
    optimise_hot_sources("${sources}")

    set(include_root ${CMAKE_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${include_root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
    target_include_directories(${name} PUBLIC ${include_root})

    target_link_libraries(${name} PUBLIC ${arg_USES})
    if(arg_PACKAGES)
        pkg_check_modules(${name}_packages REQUIRED IMPORTED_TARGET GLOBAL ${arg_PACKAGES})
        target_link_libraries(${name} PUBLIC PkgConfig::${name}_packages)
    endif()
endfunction()
