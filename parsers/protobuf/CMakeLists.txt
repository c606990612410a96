layerscope_library(layerscope_protobuf STATIC PCH core
    SOURCES wire.cpp
    PUBLIC layerscope_parsers protobuf::libprotobuf)
