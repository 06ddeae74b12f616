python -c "import numpy as np; np.save('y.npy', np.ones((8, 2048), np.float16))"
cp "$SOURCE/tests/python/kernels/add.cpp" .
