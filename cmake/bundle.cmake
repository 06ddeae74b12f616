# Runs at install time: copies in the shared libraries that `library` needs. The C and C++ runtimes stay the host's,
# because the kernels that the host compiles need those.

file(GET_RUNTIME_DEPENDENCIES LIBRARIES "${library}" RESOLVED_DEPENDENCIES_VAR needed CONFLICTING_DEPENDENCIES_PREFIX twice
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|[alt]san|ubsan)\\.so")
foreach(name IN LISTS twice_FILENAMES)
  list(GET twice_${name} 0 first)
  list(APPEND needed "${first}")
endforeach()
foreach(link IN LISTS needed)
  # Under the name that the loader asks for, since a wheel cannot hold links.
  cmake_path(GET link FILENAME name)
  file(REAL_PATH "${link}" real)
  file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/ascsim-bundled" RENAME "${name}")
endforeach()
