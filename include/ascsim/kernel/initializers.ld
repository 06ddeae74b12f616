/* Keeps an image's static initialisers from the loader, which holds a lock while it runs them and so cannot be left
   after a crash. The runtime calls them itself. */
SECTIONS {
  .ascsim_initializers : ALIGN(8) {
    ascsim_initializers_begin = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
    KEEP(*(.init_array))
    ascsim_initializers_end = .;
  }
} INSERT AFTER .data;
