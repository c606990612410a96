# The installed tree. Every part finds the others by a relative path, so the tree can be moved.

include(CMakePackageConfigHelpers)

set(libraries layerscope_chrometrace layerscope_parsers layerscope_profile layerscope_trace)
set_target_properties(${libraries} PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS layerscope DESTINATION bin)
install(TARGETS ${libraries} DESTINATION lib/layerscope)

set(id org.layerscope.Layerscope)
install(FILES resources/${id}.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES resources/desktop/${id}.desktop DESTINATION share/applications)
install(FILES resources/desktop/${id}.metainfo.xml DESTINATION share/metainfo)
install(FILES resources/desktop/${id}.xml DESTINATION share/mime/packages)
install(FILES resources/desktop/layerscope.1 DESTINATION share/man/man1)
install(FILES resources/desktop/layerscope.bash DESTINATION share/bash-completion/completions
    RENAME layerscope)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/layerscope DESTINATION share OPTIONAL) # Translations.
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/layerscope)
install(FILES resources/samples/README.md DESTINATION share/doc/layerscope/resources/samples)
install(DIRECTORY docs examples DESTINATION share/doc/layerscope)

# The plugin kit. docs/plugins.md says which of it has to stay.
install(FILES
    models/profile/conditions.h models/profile/kernelnames.h models/profile/profile.h
    models/profile/profilebuilder.h models/profile/tensor.h models/profile/tr.h
    models/profile/workload.h
    models/trace/eventlabel.h models/trace/timelineevent.h models/trace/timespan.h
    models/trace/tracebuilder.h
    parsers/kit/input.h parsers/kit/json.h parsers/kit/jsondocument.h parsers/kit/linereader.h
    parsers/kit/parsecontext.h parsers/kit/parseerror.h parsers/kit/parserplugin.h
    parsers/kit/text.h
    DESTINATION include/layerscope)
configure_package_config_file(cmake/LayerscopeConfig.cmake.in LayerscopeConfig.cmake
    INSTALL_DESTINATION lib/cmake/Layerscope)
write_basic_package_version_file(LayerscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/LayerscopeConfig.cmake ${PROJECT_BINARY_DIR}/LayerscopeConfigVersion.cmake
    DESTINATION lib/cmake/Layerscope)
