add_subdirectory(commands)

layerscope_library(layerscope_window STATIC PCH widgets
    SOURCES
        loader.cpp mainwindow.cpp mainwindowmenus.cpp missingfilebar.cpp opener.cpp platform.cpp
        reloader.cpp statusbar.cpp systemtheme.cpp thememenu.cpp workspacedocument.cpp
    PUBLIC layerscope_parsers layerscope_widgets
    PRIVATE layerscope_resources Qt6::DBus)

add_executable(layerscope main.cpp)
target_link_libraries(layerscope PRIVATE layerscope_commands layerscope_window)
target_compile_definitions(layerscope PRIVATE LAYERSCOPE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(layerscope REUSE_FROM pch_widgets)
add_dependencies(layerscope plugins)
