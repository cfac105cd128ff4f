if(TERRABLOCK_SANITIZE)
    add_compile_options(-Og -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    # gold links the many test programs in a third of the time.
    add_link_options(-fsanitize=address,undefined -fuse-ld=gold)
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
