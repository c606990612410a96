layerscope_library(layerscope_resources STATIC PCH core
    SOURCES resources.cpp resources.qrc
    PUBLIC Qt6::Core)
