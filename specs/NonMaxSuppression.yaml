# yaml-language-server: $schema=spec.schema.json
format: 2
op: NonMaxSuppression
extends: detections
rule: In each batch and class, boxes are kept best score first, unless they overlap a kept one by more than the threshold.
source: https://onnx.ai/onnx/operators/onnx__NonMaxSuppression.html
signatures:
  10: {T: [float32]}
  11: {T: [float32]}
inputs:
  boxes: T
  scores: T
  # The prose calls these scalars, and most node cases give them the shape [1].
  max_output_boxes_per_class: {type: int64, optional: true}
  iou_threshold: {type: T, optional: true}
  score_threshold: {type: T, optional: true}
attributes:
  center_point_box: {type: int, default: 0}
outputs: {y: int64}
requires:
  each box has four numbers, and a score in each class: >
    rank(boxes) == 3 and rank(scores) == 3 and shape(boxes) == [shape(scores)[0], shape(scores)[2], 4]
shapes: {y: "[sum(take(kept, 0, -1) >= 0)[0], 3]"}
meaning:
  most: reshape(max_output_boxes_per_class, []) if present(max_output_boxes_per_class) else 0
  limit: reshape(iou_threshold, []) if present(iou_threshold) else 0
  # "Bounding boxes with score less than score_threshold are removed", so one that equals it stays.
  eligible: scores >= (reshape(score_threshold, []) if present(score_threshold) else -inf)
  first: take(boxes, [0, 1], -1)
  second: take(boxes, [2, 3], -1)
  centered: center_point_box != 0
  # The corners are "any diagonal pair".
  corners: >
    concat(first - second / 2, first + second / 2, -1) if centered
    else concat(minimum(first, second), maximum(first, second), -1)
  blur: take(where(all(cast(corners, T) == corners), 0, epsilon(T) * largest(abs(corners))), 0, -1)
  # The order of the rows is that of the node cases: by batch, then class, then falling score.
  kept: suppression(corners, blur, scores, eligible, most, limit)
  y: take(kept, [0, 1, 2], -1)
corners:
  close-call:
    when: anywhere(take(kept, 3, -1) == 1)
    readings:
      either-way:
        why: Nothing is said of equal scores, and an overlap next to the threshold may round to either side.
        any_size: [y]
        holds:
          some order of the ties and some rounding keep these boxes: >
            is_suppression(y, corners, blur, scores, eligible, most, limit)
  outside-the-prose:
    when: >
      most < 0 or not 0 <= limit <= 1 or anywhere(isnan(scores)) or anywhere(not abs(boxes) < 2.0**60)
      or centered and anywhere(second < 0)
    may_refuse: true
    readings:
      undefined:
        why: The threshold is from 0 to 1. Nothing is said of a negative count or size, of NaN, or of areas that overflow.
        undefined: true
        any_size: [y]
examples:
  - given:
      boxes: [[[0, 0, 2, 2], [2, 1, 0, 0], [0, 0, 2, 1.5]]]
      scores: [[[3, 1, 2]]]
      max_output_boxes_per_class: 3
      iou_threshold: 0.5
      score_threshold: 1
    expect: {y: [[0, 0, 0], [0, 0, 1]]}
  - given: {boxes: [[[1, 1, 2, 2], [3, 1, 2, 2]]], scores: [[[1, 2]]], max_output_boxes_per_class: 2, center_point_box: 1}
    expect: {y: [[0, 0, 1], [0, 0, 0]]}
