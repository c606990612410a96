# Compiler settings, and the functions that declare the project's targets.

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without this sloppiness ccache skips every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # One code model for libraries and programs lets them share precompiled headers.
    add_compile_options(-fPIC -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
    # Else that code model keeps calls within a library from being direct or inlined.
    add_compile_options(-fno-semantic-interposition -fvisibility-inlines-hidden)
endif()
# Else a precompiled header from ccache is refused once a system header has been installed again.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
option(LAYERSCOPE_FUZZ "Build the libFuzzer target; needs Clang" OFF)
if(LAYERSCOPE_FUZZ)
    add_compile_options(-O1 -fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()
add_compile_definitions(QT_DISABLE_DEPRECATED_BEFORE=0x060400)

# Generated and precompiled headers, so that sources can be linted without being built.
add_custom_target(generated)

# Precompiles HEADERS once, for every target that names this set in its PCH argument.
function(layerscope_pch name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINKS")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pch_${name}.cpp CONTENT "")
    add_library(pch_${name} OBJECT ${PROJECT_BINARY_DIR}/pch_${name}.cpp)
    set_target_properties(pch_${name} PROPERTIES AUTOMOC OFF)
    target_link_libraries(pch_${name} PRIVATE ${arg_LINKS})
    target_precompile_headers(pch_${name} PRIVATE ${arg_HEADERS})
    add_dependencies(generated pch_${name})
endfunction()

set(core_headers <QCoreApplication> <QHash> <QMap> <QRegularExpression> <QSet> <QVariant>
    <algorithm> <cmath> <functional> <memory> <optional> <vector>)
layerscope_pch(core HEADERS ${core_headers} LINKS Qt6::Core)
layerscope_pch(widgets
    HEADERS ${core_headers} <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QLabel> <QMenu>
            <QPainter> <QTreeView>
    LINKS Qt6::Widgets)

# A library of the sources in FOLDERS and, with NESTED, in the folders below them.
function(layerscope_library name type)
    cmake_parse_arguments(PARSE_ARGV 2 arg "NESTED" "PCH" "FOLDERS;PUBLIC;PRIVATE")
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
    if(arg_NESTED)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    else()
        file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    endif()
    add_library(${name} ${type} ${sources})
    target_include_directories(${name} PUBLIC ${arg_FOLDERS})
    target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    target_precompile_headers(${name} REUSE_FROM pch_${arg_PCH})
endfunction()

# The plugin in formats/ID. It lands where the registry looks; the target "plugins" builds them all.
add_custom_target(plugins)
function(layerscope_parser id)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINKS")
    layerscope_library(parser_${id} MODULE PCH core FOLDERS formats/${id}
        PRIVATE layerscope_parsers ${arg_LINKS})
    set_target_properties(parser_${id} PROPERTIES
        PREFIX "" OUTPUT_NAME ${id}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/layerscope/parsers
        INSTALL_RPATH $ORIGIN/..)
    install(TARGETS parser_${id} DESTINATION lib/layerscope/parsers)
    add_dependencies(plugins parser_${id})
    add_dependencies(generated parser_${id}_autogen)
endfunction()
