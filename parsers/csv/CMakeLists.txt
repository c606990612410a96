layerscope_parser(csv SOURCES cellnumber.cpp csvparser.cpp header.cpp rowreader.cpp sheetreader.cpp)
