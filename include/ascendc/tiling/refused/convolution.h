#error "ascsim does not model the tiling of the library's Conv3D and its gradients"
