layerscope_parser(paddle SOURCES operation.cpp paddleparser.cpp programreader.cpp)
