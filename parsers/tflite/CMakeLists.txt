layerscope_parser(tflite SOURCES tfliteparser.cpp)
