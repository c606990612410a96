layerscope_parser(deeppool SOURCES deeppoolparser.cpp layerkey.cpp)
