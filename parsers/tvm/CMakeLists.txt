layerscope_library(layerscope_tvm STATIC PCH core
    SOURCES skim.cpp target.cpp tuninglog.cpp
    PUBLIC layerscope_parsers
    PRIVATE simdjson::simdjson)
