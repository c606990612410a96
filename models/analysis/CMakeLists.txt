layerscope_library(layerscope_analysis STATIC PCH core
    SOURCES
        comparison.cpp cost.cpp diff.cpp estimate.cpp figures.cpp grouping.cpp matching.cpp
        notices.cpp runview.cpp scaling.cpp
    PUBLIC layerscope_profile)
