#error "communication between devices is not modelled (HCCL)"
