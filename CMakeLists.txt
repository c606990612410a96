cmake_minimum_required(VERSION 3.25)
project(Layerscope VERSION 0.3.0 LANGUAGES CXX
    DESCRIPTION "Viewer for neural-network profiles")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTORCC ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/layerscope)
# The build tree is laid out like the installed one, and shares its search path. CMake would pad a
# path of its own with empty entries, which load libraries from the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/layerscope)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(Qt6 6.4 REQUIRED COMPONENTS Concurrent Core DBus PrintSupport Svg Test Widgets)
find_package(QCustomPlotQt6 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(simdjson REQUIRED) # Asking for 3.0 would refuse 3.1 and later.
find_package(Protobuf REQUIRED) # ONNX needs it found first.
find_package(ONNX 1.12 REQUIRED)
if(NOT TARGET ONNX::onnx) # Older versions give it no namespace.
    add_library(ONNX::onnx ALIAS onnx)
endif()
find_package(SQLite3 3.38 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Decompression REQUIRED IMPORTED_TARGET libisal libzstd)

include(cmake/Targets.cmake)

# Each target sees only the headers of the targets that it links, which enforces this order.
add_subdirectory(models)
add_subdirectory(parsers)
add_subdirectory(resources)
add_subdirectory(widgets)
add_subdirectory(app)

include(cmake/Install.cmake)
include(packaging/Packages.cmake)

enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL) # The target "tests" builds them.
