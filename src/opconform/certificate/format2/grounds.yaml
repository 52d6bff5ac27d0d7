# The sentences that differ from those of format 1.
old-version: The backend does not read ONNX, and its mapping does not express this older version of the op.
