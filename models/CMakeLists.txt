add_subdirectory(profile)
add_subdirectory(analysis)
add_subdirectory(items)
