aclnnStatus aclnnByHandGetWorkspaceSize(const aclTensor* x, aclTensor* y, uint64_t* size, aclOpExecutor** executor) {
  return 0;
}
