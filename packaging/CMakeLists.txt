include(GNUInstallDirs)

target_link_options(terrablock PRIVATE LINKER:-z,relro,-z,now)
install(TARGETS terrablock)
install(PROGRAMS prewarm-slurm.sh DESTINATION ${CMAKE_INSTALL_DATADIR}/terrablock)
install(FILES terrablock.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME terrablock)
install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
foreach(library leaflet three three-globe)
    install(FILES ../node_modules/${library}/LICENSE TYPE DOC RENAME licence-of-${library}.txt)
endforeach()

# Both are written when installing: the page needs the program, and the unit the prefix.
set(made ${CMAKE_CURRENT_BINARY_DIR})
install(CODE "
    # After an install with sudo these are root's, and cpack could not write them.
    file(REMOVE \"${made}/terrablock.6.gz\" \"${CMAKE_BINARY_DIR}/install_manifest.txt\")
    execute_process(COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/manual.sh\" \"$<TARGET_FILE:terrablock>\" COMMAND gzip -9n
                    OUTPUT_FILE \"${made}/terrablock.6.gz\" COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX REPLACE \".*/_CPack_Packages/.*\" /usr prefix \"\${CMAKE_INSTALL_PREFIX}\")
    set(CMAKE_INSTALL_FULL_BINDIR \"\${prefix}/${CMAKE_INSTALL_BINDIR}\")
    configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/terrablock@.service.in\" \"${made}/terrablock@.service\" @ONLY)")
install(FILES ${made}/terrablock.6.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man6)
install(FILES ${made}/terrablock@.service DESTINATION lib/systemd/system)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Terrablock authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Minecraft server that turns the real world into blocks")
set(CPACK_PACKAGE_DESCRIPTION "Makes chunks from GIS rasters, OpenStreetMap and 3D models as players\n\
approach, saves them as a normal world, and shows a live map.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, ca-certificates, libtimezonemap-data, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gpsd, liblaszip8")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
