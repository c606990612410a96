layerscope_library(layerscope_parsers SHARED PCH core
    SOURCES
        bytesource.cpp input.cpp json.cpp jsonlines.cpp jsonrepair.cpp linereader.cpp load.cpp
        parsecontext.cpp parserregistry.cpp pipeline.cpp text.cpp
    PUBLIC layerscope_profile
    PRIVATE simdjson::simdjson)

# Code that several formats share.
add_subdirectory(tvm)

add_subdirectory(autotvm)
add_subdirectory(csv)
add_subdirectory(deeppool)
