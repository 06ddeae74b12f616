mkdir -p path/to
cp -r "$SOURCE/src/builtins/dynamic_quant" path/to/op
