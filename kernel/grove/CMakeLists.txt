# The misère trees are worked out here once, so that no worker has to at its start.
add_executable(sprouts-grow grow.cpp)
target_compile_options(sprouts-grow PRIVATE -Wall -Wextra)
target_link_libraries(sprouts-grow PRIVATE sprouts_misere)

foreach(rules standard no-loop)
  set(trees ${CMAKE_CURRENT_BINARY_DIR}/trees-${rules}.bin)
  add_custom_command(OUTPUT ${trees} COMMAND sprouts-grow ${rules} ${trees} DEPENDS sprouts-grow)
  add_custom_target(trees-${rules} ALL DEPENDS ${trees})
  install(FILES ${trees} DESTINATION sprouts)
endforeach()
