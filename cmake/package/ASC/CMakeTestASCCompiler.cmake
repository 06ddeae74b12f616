# `ascsim cc` names the cause itself if the host has no usable compiler.
set(CMAKE_ASC_COMPILER_WORKS TRUE)
