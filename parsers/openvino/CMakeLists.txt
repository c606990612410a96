layerscope_parser(openvino SOURCES openvinoparser.cpp)
