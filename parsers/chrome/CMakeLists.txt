layerscope_parser(chrome SOURCES chromeparser.cpp LINKS layerscope_trace)
