# Certificates hold these sentences, and `verify` writes them again and compares. To reword one, put it in a file of
# this name in a new format's folder.
extension: The extension '{name}' is optional.
outside-onnx: ONNX does not define {name}.
old-version: A backend that does not read ONNX runs only each op's newest version.
spec: The spec of {name} lets a backend refuse these arguments.
mapping: "Its mapping declines {name}: {message}"
lacking: It lacks {name}, in the dtype or opset that these chains need.
