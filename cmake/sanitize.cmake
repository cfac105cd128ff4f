if(TERRABLOCK_SANITIZE)
    add_compile_options(-Og -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    # gold links the many test programs in a third of the time.
    add_link_options(-fsanitize=address,undefined -fuse-ld=gold)
endif()

if(TERRABLOCK_SANITIZE_THREADS)
    # A clone is chosen before the sanitizer has started, by code that would call it.
    add_compile_options(-O1 -g1 -fsanitize=thread "-Dtarget_clones(...)=")
    add_link_options(-fsanitize=thread -fuse-ld=gold)
endif()

# Part of every program of a ThreadSanitizer build, and in other builds known only for clang-tidy's sake.
set(glib_seen ${PROJECT_SOURCE_DIR}/tests/threads/glib_seen.c)
if(TERRABLOCK_TESTS OR TERRABLOCK_SANITIZE_THREADS)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
    add_library(glib_seen STATIC EXCLUDE_FROM_ALL ${glib_seen})
    target_link_libraries(glib_seen PUBLIC PkgConfig::glib)
endif()
if(TERRABLOCK_SANITIZE_THREADS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${glib_seen})
    file(STRINGS ${glib_seen} wrapped REGEX "^WRAP")
    list(TRANSFORM wrapped REPLACE "^[A-Z_]+\\(([a-z_]+).*" "LINKER:--wrap=\\1")
    target_link_options(glib_seen INTERFACE ${wrapped})
    link_libraries(glib_seen)
endif()

# Most files take longer to optimise than the tests spend in them. The exceptions loop over every cell or block.
# They also do without three checks on each access, whose faults AddressSanitizer reports too.
function(optimise_hot_sources sources)
    if(TERRABLOCK_SANITIZE)
        list(FILTER sources INCLUDE REGEX
             "/(core|gen/(field|layers|nature|sources|terrain)|server/render)/[^/]*$|\\.cpp$")
        set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS
                                    "-O1;-fno-sanitize=null,object-size,pointer-overflow")
    endif()
endfunction()
