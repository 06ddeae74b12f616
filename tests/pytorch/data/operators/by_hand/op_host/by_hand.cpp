// Only its name is ever read: its aclnn call is refused before anything is compiled.
OP_ADD(ByHand);
