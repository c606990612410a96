layerscope_library(layerscope_analysis STATIC PCH core
    SOURCES
        breakdown.cpp comparison.cpp cost.cpp diff.cpp estimate.cpp figures.cpp findings.cpp
        grouping.cpp matching.cpp notices.cpp peaks.cpp roofline.cpp runview.cpp scaling.cpp
        slices.cpp tuning.cpp
    PUBLIC layerscope_profile
    PRIVATE Qt6::Concurrent)
