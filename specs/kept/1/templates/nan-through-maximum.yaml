# The formula passes x through max or min, and ONNX does not say what those make of NaN. The meaning defines `dropped`.
corners:
  nan-input:
    when: isnan(x)
    consistent: true
    readings:
      kept: {why: "A maximum that propagates NaN, as the evaluator's does."}
      dropped: {why: A maximum that ignores NaN., set: {y: dropped}}
