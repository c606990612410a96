layerscope_library(layerscope_tvm STATIC PCH core
    SOURCES target.cpp tuninglog.cpp
    PUBLIC layerscope_parsers)
