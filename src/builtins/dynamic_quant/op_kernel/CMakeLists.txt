# The kernel has its own events and barriers.
add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)
