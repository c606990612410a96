# Shared, because the program and every plugin use it.
layerscope_library(layerscope_profile SHARED PCH core
    SOURCES
        conditions.cpp csvguard.cpp profile.cpp profilebuilder.cpp quantity.cpp tensor.cpp
        workload.cpp workloadtext.cpp
    PUBLIC Qt6::Core)
