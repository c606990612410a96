# A target of its own, so that it cannot include the folders that build on it.
layerscope_library(layerscope_kit OBJECT PCH core FOLDERS kit
    PUBLIC layerscope_trace
    PRIVATE simdjson::simdjson)
layerscope_library(layerscope_parsers SHARED PCH core
    FOLDERS io loading loading/attach shared shared/json
    PUBLIC layerscope_kit
    PRIVATE PkgConfig::Decompression simdjson::simdjson)

layerscope_library(layerscope_protobuf STATIC PCH core FOLDERS shared/protobuf
    PUBLIC layerscope_parsers protobuf::libprotobuf)
layerscope_library(layerscope_chrometrace SHARED PCH core FOLDERS shared/chrometrace
    PUBLIC layerscope_parsers
    PRIVATE simdjson::simdjson)
layerscope_library(layerscope_tvm STATIC PCH core FOLDERS shared/tvm PUBLIC layerscope_parsers)

layerscope_parser(agnitra)
layerscope_parser(ansor LINKS layerscope_tvm)
layerscope_parser(autotvm LINKS layerscope_tvm)
layerscope_parser(caffe2 LINKS layerscope_protobuf)
layerscope_parser(chrome LINKS layerscope_chrometrace)
layerscope_parser(csv)
layerscope_parser(deeppool)
layerscope_parser(llamabench)
layerscope_parser(metaschedule LINKS layerscope_tvm)
layerscope_parser(ncu)
layerscope_parser(nsys LINKS SQLite::SQLite3)
layerscope_parser(nsysstats)
layerscope_parser(onnx LINKS layerscope_protobuf ONNX::onnx)
layerscope_parser(onnxruntime LINKS layerscope_chrometrace)
layerscope_parser(openvino)
layerscope_parser(paddle)
layerscope_parser(pytorch LINKS layerscope_chrometrace)
layerscope_parser(pytorchmemory)
layerscope_parser(pytorchtable)
layerscope_parser(tensorrt)
layerscope_parser(tflite)
layerscope_parser(xprof LINKS layerscope_protobuf layerscope_chrometrace)

# Linked into this plugin alone: registering a schema twice aborts the process.
protobuf_generate_cpp(schema_source schema_header formats/caffe2/messages.proto)
set_source_files_properties(${schema_source} ${schema_header} PROPERTIES SKIP_AUTOGEN ON)
add_custom_target(caffe2_schema DEPENDS ${schema_header})
add_dependencies(generated caffe2_schema)
add_dependencies(parser_caffe2 caffe2_schema)
target_sources(parser_caffe2 PRIVATE ${schema_source})
target_include_directories(parser_caffe2 SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
