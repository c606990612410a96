layerscope_pch(test HEADERS <QRegularExpression> <QTemporaryDir> <QTest> <functional> <optional>
    LINKS Qt6::Test Qt6::Widgets)

layerscope_library(layerscope_testing STATIC PCH test
    FOLDERS support
    PUBLIC layerscope_export layerscope_parsers layerscope_resources Qt6::Test Qt6::Widgets
    PRIVATE PkgConfig::Decompression)
set_property(SOURCE support/testing.cpp PROPERTY COMPILE_DEFINITIONS
    FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

add_custom_target(tests)
add_dependencies(tests layerscope)
add_custom_target(sanitized_tests)
add_dependencies(sanitized_tests layerscope)

# One program per FOLDER/tst_NAME.cpp. They lie one level down, like bin/, so they find the plugins.
# The address sanitizer runs all but those that are UNSANITIZED.
function(layerscope_test path)
    cmake_parse_arguments(PARSE_ARGV 1 arg "UNSANITIZED" "" "LINKS;RUN_BY")
    cmake_path(GET path FILENAME name)
    add_executable(${name} ${path}.cpp)
    target_link_libraries(${name} PRIVATE layerscope_testing ${arg_LINKS})
    target_precompile_headers(${name} REUSE_FROM pch_test)
    add_dependencies(generated ${name}_autogen)
    add_dependencies(tests ${name})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${name} COMMAND ${arg_RUN_BY} $<TARGET_FILE:${name}>)
    set(nowhere ${CMAKE_CURRENT_BINARY_DIR}/no-home)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "QT_QPA_PLATFORM=offscreen;XDG_CONFIG_HOME=${nowhere};XDG_DATA_HOME=${nowhere};DBUS_SESSION_BUS_ADDRESS=")
    if(NOT arg_UNSANITIZED)
        set_property(TEST ${name} APPEND PROPERTY LABELS sanitized)
        add_dependencies(sanitized_tests ${name})
    endif()
endfunction()

layerscope_test(models/tst_workload)
layerscope_test(models/tst_analysis)
layerscope_test(models/tst_chartspecs)
layerscope_test(models/tst_costs)
layerscope_test(models/tst_diff)
layerscope_test(models/tst_explanations)
layerscope_test(models/tst_items)
layerscope_test(models/tst_properties)
layerscope_test(models/tst_views)
layerscope_test(models/tst_tracelinks)
layerscope_test(models/tst_tracelayers)
layerscope_test(models/tst_stepchoice)
layerscope_test(models/tst_traceagreement)
layerscope_test(models/tst_replay)
layerscope_test(models/tst_whatif)
layerscope_test(models/tst_fixes)
layerscope_test(models/tst_overview)
layerscope_test(models/tst_serving)
layerscope_test(models/tst_graphlayers)
layerscope_test(models/tst_steps)
layerscope_test(models/tst_timeline)
layerscope_test(models/tst_query LINKS SQLite::SQLite3)
layerscope_test(models/tst_ranks)
layerscope_test(models/tst_lanes)
layerscope_test(models/tst_memory)
layerscope_test(models/tst_memoryanswers)
layerscope_test(models/tst_classes)
layerscope_test(models/tst_kernelrules)
layerscope_test(models/tst_onenetwork)
layerscope_test(models/tst_everycut UNSANITIZED) # tst_everyfixture tries some of its cuts there.
layerscope_test(models/tst_attach LINKS ONNX::onnx)
layerscope_test(models/tst_graph)
layerscope_test(models/tst_prediction)
layerscope_test(parsers/tst_readers)
layerscope_test(parsers/tst_autotvm)
layerscope_test(parsers/tst_csv)
layerscope_test(parsers/tst_deeppool)
layerscope_test(parsers/tst_everyfixture)
layerscope_test(parsers/tst_damage)
layerscope_test(parsers/tst_frameworks)
layerscope_test(parsers/tst_onnx LINKS ONNX::onnx)
layerscope_test(parsers/tst_onnxoperators LINKS ONNX::onnx)
layerscope_test(parsers/tst_onnxcosts LINKS ONNX::onnx)
layerscope_test(parsers/tst_pytorch)
layerscope_test(parsers/tst_pytorchcosts)
layerscope_test(parsers/tst_quirks)
layerscope_test(parsers/tst_runtimes)
layerscope_test(parsers/tst_tvmtuners)
layerscope_test(parsers/tst_consolelogs)
layerscope_test(parsers/tst_nsight LINKS SQLite::SQLite3)
layerscope_test(parsers/tst_nsighttables)
layerscope_test(parsers/tst_appended)
layerscope_test(parsers/tst_snapshots)
layerscope_test(parsers/tst_xprof)
layerscope_test(parsers/tst_twoformats LINKS SQLite::SQLite3)
layerscope_test(widgets/tst_charts LINKS layerscope_widgets)
layerscope_test(widgets/tst_latestjob LINKS layerscope_widgets)
layerscope_test(app/tst_commands)
layerscope_test(app/tst_gate)
layerscope_test(app/tst_surroundings)
layerscope_test(app/tst_installed UNSANITIZED) # It builds a plugin with the plain compiler flags.
layerscope_test(app/tst_systemtheme LINKS layerscope_window Qt6::DBus RUN_BY dbus-run-session --)
layerscope_test(app/tst_workspaces)
layerscope_test(app/tst_stepcommands)
layerscope_test(gui/tst_agreement LINKS layerscope_window)
layerscope_test(gui/tst_desktop LINKS layerscope_window)
layerscope_test(gui/tst_journeys LINKS layerscope_window)
layerscope_test(gui/tst_runs LINKS layerscope_window)
layerscope_test(gui/tst_window LINKS layerscope_window)
layerscope_test(gui/tst_timelinepage LINKS layerscope_window)
layerscope_test(gui/tst_whatifpage LINKS layerscope_window)
layerscope_test(gui/tst_memorypage LINKS layerscope_window)
layerscope_test(gui/tst_navigation LINKS layerscope_window)
layerscope_test(gui/tst_overviewpage LINKS layerscope_window)
layerscope_test(gui/tst_graphpage LINKS layerscope_window)
layerscope_test(gui/tst_querypage LINKS layerscope_window)
layerscope_test(gui/tst_randominput LINKS layerscope_resources layerscope_window)

# The longest start first, so that the others run beside them.
set_tests_properties(tst_everycut tst_everyfixture tst_randominput PROPERTIES COST 1000)

set_property(SOURCE app/tst_installed.cpp PROPERTY COMPILE_DEFINITIONS
    BUILD_FOLDER="${PROJECT_BINARY_DIR}" COMPILER="${CMAKE_CXX_COMPILER}")
# tst_installed builds the examples with the kit. This compiles them with the project's checks.
set(example_includes ${CMAKE_CURRENT_BINARY_DIR}/include)
foreach(header linereader parserplugin text tracebuilder)
    file(CONFIGURE OUTPUT ${example_includes}/layerscope/${header}.h
        CONTENT "#include <${header}.h>\n")
endforeach()
add_library(example_plugin OBJECT
    ../examples/kernellog/kernellogparser.cpp ../examples/timerlog/timerlogparser.cpp)
set_target_properties(example_plugin PROPERTIES UNITY_BUILD OFF) # Each defines a plugin's entry.
target_include_directories(example_plugin PRIVATE ${example_includes})
target_link_libraries(example_plugin PRIVATE layerscope_parsers)
add_dependencies(generated example_plugin_autogen)

add_library(outdated_plugin MODULE parsers/outdatedplugin.cpp)
target_link_libraries(outdated_plugin PRIVATE Qt6::Core)
set_target_properties(outdated_plugin PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/outdated)
add_dependencies(tst_damage outdated_plugin)
add_dependencies(generated outdated_plugin_autogen)

# Those that the thread sanitizer runs. It cannot follow a QProcess.
set(loading_tests tst_autotvm tst_damage tst_everyfixture tst_readers)
set_property(TEST ${loading_tests} APPEND PROPERTY LABELS loading)
add_custom_target(loading_tests)
add_dependencies(loading_tests plugins ${loading_tests})

# Compiled in every build, so that it is kept up and linted.
add_library(fuzz_entry OBJECT fuzz/fuzz_parsers.cpp)
target_link_libraries(fuzz_entry PUBLIC layerscope_testing)
target_precompile_headers(fuzz_entry REUSE_FROM pch_test)
if(LAYERSCOPE_FUZZ)
    add_executable(fuzz_parsers)
    target_link_libraries(fuzz_parsers PRIVATE fuzz_entry -fsanitize=fuzzer)
    set_target_properties(fuzz_parsers PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(fuzz_parsers plugins)
endif()

# No test: scripts/bench runs it.
add_executable(bench_window bench/bench_window.cpp)
target_link_libraries(bench_window PRIVATE layerscope_resources layerscope_testing layerscope_window)
target_precompile_headers(bench_window REUSE_FROM pch_test)
set_target_properties(bench_window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_dependencies(tests bench_window example_plugin fuzz_entry)
