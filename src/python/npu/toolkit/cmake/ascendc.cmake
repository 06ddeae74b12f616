# What projects include from the toolkit for ascendc_library, after their project() call.
find_package(ASC REQUIRED)
if(SOC_VERSION AND NOT CMAKE_ASC_ARCHITECTURES)
  set(CMAKE_ASC_ARCHITECTURES ${SOC_VERSION})
endif()
if(RUN_MODE AND NOT CMAKE_ASC_RUN_MODE)
  set(CMAKE_ASC_RUN_MODE ${RUN_MODE})
endif()
enable_language(ASC)
