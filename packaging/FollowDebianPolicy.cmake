# Runs on the staged tree before CPack packs it.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(docs ${share}/doc/layerscope)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${docs}/changelog "layerscope (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Layerscope ${CPACK_PACKAGE_VERSION}.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
file(COPY ${CMAKE_CURRENT_LIST_DIR}/copyright DESTINATION ${docs})
execute_process(COMMAND gzip -9n ${docs}/changelog ${share}/man/man1/layerscope.1
    COMMAND_ERROR_IS_FATAL ANY)
