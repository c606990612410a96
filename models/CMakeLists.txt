# Shared, because the program and every plugin use them.
layerscope_library(layerscope_profile SHARED PCH core FOLDERS profile PUBLIC Qt6::Core)

target_sources(layerscope_profile PRIVATE ../resources/kernel-categories.qrc)
layerscope_library(layerscope_trace SHARED PCH core FOLDERS trace trace/memory trace/replay trace/stages
    PUBLIC layerscope_profile)

layerscope_library(layerscope_analysis STATIC PCH core
    FOLDERS analysis analysis/fixes analysis/memory analysis/modules analysis/trace
    PUBLIC layerscope_trace)
layerscope_library(layerscope_sql STATIC PCH core FOLDERS sql
    PUBLIC layerscope_analysis
    PRIVATE SQLite::SQLite3)
layerscope_library(layerscope_table STATIC PCH core FOLDERS table
    PUBLIC layerscope_analysis
    PRIVATE nlohmann_json::nlohmann_json)
layerscope_library(layerscope_workspace STATIC PCH core FOLDERS workspace
    PUBLIC layerscope_table
    PRIVATE nlohmann_json::nlohmann_json)
# QtGui is here for its colours only.
layerscope_library(layerscope_views STATIC PCH core FOLDERS chart views NESTED
    PUBLIC layerscope_sql layerscope_table Qt6::Gui
    PRIVATE Eigen3::Eigen)
layerscope_library(layerscope_export STATIC PCH core FOLDERS export
    PUBLIC layerscope_views layerscope_workspace)
