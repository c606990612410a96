layerscope_parser(agnitra SOURCES agnitraparser.cpp modules.cpp operatorevents.cpp)
