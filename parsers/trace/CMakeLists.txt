layerscope_library(layerscope_trace SHARED PCH core
    SOURCES collector.cpp eventdecoder.cpp eventscanner.cpp trace.cpp tracereader.cpp
    PUBLIC layerscope_parsers
    PRIVATE simdjson::simdjson)
