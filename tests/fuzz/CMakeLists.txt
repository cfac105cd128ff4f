# With clang, the parsers tell libFuzzer which of their branches an input took. The other files are only there to
# be linked, and compile several times as fast without optimisation.
set(core_parsers "block\\.c|buffer")
set(config_parsers ".")
set(nbt_parsers "anvil_read|nbt_read|region")
set(net_parsers "(blocks|command_tree|configuration|inbox|items|login|play|profile|screen|status|text|wire)\\.c")
set(gen_parsers "geo/|lidar/las|models/read/|models/mesh/|osm/(colour|id|tags)")
set(server_parsers "stages|json_fields|building/|commands/|gps/|players/(chat|gate|movement|presence)"
                   "map/(admin_|answers|design_|gps_|guard|http|json_|lookups|page_|rout|tile_routes)"
                   "world/(area\\.c|design/order)")
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
    foreach(library core config nbt gen net server)
        target_compile_options(${library} PRIVATE -O0 -w) # GCC is the judge of warnings
        target_compile_definitions(${library} PRIVATE PLAIN_LOOPS) # clang 14 cannot link the wide ones
        get_target_property(sources ${library} SOURCES)
        list(JOIN ${library}_parsers "|" parsers)
        list(FILTER sources INCLUDE REGEX "/${library}/(${parsers})")
        set_property(SOURCE ${sources} TARGET_DIRECTORY ${library}
                     PROPERTY COMPILE_OPTIONS -O1 -fsanitize=fuzzer-no-link)
    endforeach()
    target_compile_options(test_support PRIVATE -O0 -w)
endif()

# One program for all targets, since linking takes longer than a short run. libFuzzer itself suits GCC's objects too.
execute_process(COMMAND clang -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
                OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(fuzz EXCLUDE_FROM_ALL ${sources})
target_link_libraries(fuzz PRIVATE test_support ${libfuzzer})
target_compile_options(fuzz PRIVATE $<$<C_COMPILER_ID:Clang>:-w>)
