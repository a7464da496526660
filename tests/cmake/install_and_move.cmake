# Installs `build` and then moves the installation to `prefix`, so that no absolute path in it can work.

file(REMOVE_RECURSE "${prefix}" "${prefix} before")
execute_process(COMMAND "${CMAKE_COMMAND}" --install "${build}" --config "${config}" --prefix "${prefix} before"
  COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${prefix} before" "${prefix}")
