layerscope_library(layerscope_tvm STATIC PCH core
    SOURCES outline.cpp skim.cpp target.cpp tuninglog.cpp
    PUBLIC layerscope_parsers)
