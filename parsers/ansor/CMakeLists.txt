layerscope_parser(ansor SOURCES ansorparser.cpp LINKS layerscope_tvm)
