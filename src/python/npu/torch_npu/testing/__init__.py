"""The helpers with which torch_npu's users write their tests."""
