# What scripts/package adds to the installed tree, for the Debian package and for the archive.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME layerscope)
# Debian wants an address, and the project has none.
set(CPACK_PACKAGE_CONTACT "The Layerscope project <nobody@layerscope.invalid>"
    CACHE STRING "The package's maintainer")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/FollowDebianPolicy.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Shows where the time and the memory go, why the GPU is idle, which batch size
to run, which device is faster and what a change made slower, in a window or
on the command line.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Charts need a font and a platform plugin, also without a desktop.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, qt6-qpa-plugins")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS qt6-wayland)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, g++, qt6-base-dev")
include(CPack)

# Installed only by name, and after the rest: cmake --install BUILD --component runtime.
set(runtime COMPONENT runtime EXCLUDE_FROM_ALL)
set(qt_plugins
    iconengines/libqsvgicon.so
    imageformats/libqsvg.so
    platforminputcontexts/libcomposeplatforminputcontextplugin.so
    platforms/libqoffscreen.so
    platforms/libqwayland-generic.so
    platforms/libqxcb.so
    wayland-decoration-client/libbradient.so
    wayland-shell-integration/libxdg-shell.so)
foreach(plugin IN LISTS qt_plugins)
    cmake_path(GET plugin PARENT_PATH kind)
    install(FILES ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}/${plugin}
        DESTINATION lib/layerscope/runtime/plugins/${kind} ${runtime})
endforeach()
set(fonts DejaVuSans.ttf DejaVuSans-Bold.ttf DejaVuSansMono.ttf)
list(TRANSFORM fonts PREPEND /usr/share/fonts/truetype/dejavu/)
install(FILES ${fonts} ${CMAKE_CURRENT_LIST_DIR}/fonts.conf
    DESTINATION share/layerscope/fonts ${runtime})
install(FILES ${CMAKE_CURRENT_LIST_DIR}/qt.conf DESTINATION bin ${runtime})
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/AddLibraries.cmake ${runtime})
