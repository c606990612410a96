layerscope_library(layerscope_parsers SHARED PCH core
    SOURCES
        bytesource.cpp cells.cpp decompression.cpp dynamicsizes.cpp filecontext.cpp folder.cpp
        input.cpp json.cpp jsondocument.cpp jsonlines.cpp jsonrepair.cpp linereader.cpp load.cpp
        operators.cpp parsecontext.cpp parserregistry.cpp pastedtext.cpp pipeline.cpp
        plausibility.cpp text.cpp
    PUBLIC layerscope_profile
    PRIVATE PkgConfig::Decompression simdjson::simdjson)

# Code that several formats share.
add_subdirectory(protobuf)
add_subdirectory(trace)
add_subdirectory(tvm)

add_subdirectory(agnitra)
add_subdirectory(ansor)
add_subdirectory(autotvm)
add_subdirectory(caffe2)
add_subdirectory(chrome)
add_subdirectory(csv)
add_subdirectory(deeppool)
add_subdirectory(metaschedule)
add_subdirectory(onnx)
add_subdirectory(onnxruntime)
add_subdirectory(openvino)
add_subdirectory(paddle)
add_subdirectory(pytorch)
add_subdirectory(pytorchtable)
add_subdirectory(tensorrt)
add_subdirectory(tflite)
