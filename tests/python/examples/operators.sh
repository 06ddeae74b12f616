mkdir -p path/to
cp -r "$SOURCE/src/operators/dynamic_quant" path/to/op
