layerscope_library(layerscope_commands STATIC PCH core
    SOURCES
        assignment.cpp chart.cpp commandline.cpp compare.cpp console.cpp diff.cpp estimate.cpp
        formats.cpp invocation.cpp layers.cpp output.cpp report.cpp roofline.cpp runmatching.cpp
        savedoptions.cpp scaling.cpp summary.cpp tuning.cpp
    PUBLIC layerscope_items layerscope_parsers
    PRIVATE layerscope_resources layerscope_widgets)
