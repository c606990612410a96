layerscope_parser(tensorrt SOURCES layerinfo.cpp tensorrtparser.cpp)
