# Runs while the archive's tree is installed. It copies in the libraries that the tree needs, and
# makes every binary look for them there.

set(prefix ${CMAKE_INSTALL_PREFIX})
set(runtime ${prefix}/lib/layerscope/runtime)
file(GLOB_RECURSE modules ${prefix}/lib/layerscope/*.so)
file(GET_RUNTIME_DEPENDENCIES
    EXECUTABLES ${prefix}/bin/layerscope
    MODULES ${modules}
    RESOLVED_DEPENDENCIES_VAR libraries
    # Every system has these, and its own must be used.
    PRE_EXCLUDE_REGEXES [[^ld-linux]] [[^lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\+\+)\.so]]
                        [[^liblayerscope_]])

foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH ${library} original)
    file(COPY_FILE ${original} ${runtime}/${name})
    list(APPEND modules ${runtime}/${name})
endforeach()

foreach(binary IN LISTS modules ITEMS ${prefix}/bin/layerscope)
    cmake_path(GET binary PARENT_PATH folder)
    cmake_path(RELATIVE_PATH runtime BASE_DIRECTORY ${folder} OUTPUT_VARIABLE relative)
    execute_process(COMMAND patchelf --add-rpath $ORIGIN/${relative} ${binary}
        COMMAND_ERROR_IS_FATAL ANY)
endforeach()
