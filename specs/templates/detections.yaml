# Boxes with a score in each class, and the thresholds that thin them out.
families:
  operands:
    why: Each threshold may be absent, and batches and classes are independent of each other.
    crossed: [version]
    choices:
      layout:
        one-class: {batches: 1, classes: 1, n: 23}
        classes: {batches: 1, classes: 3, n: 17}
        batches: {batches: 3, classes: 2, n: 11}
        square: {batches: 4, classes: 4, n: 4}
      center_point_box: [null, 0, 1]
      max_output_boxes_per_class: {max1: 1, max3: [3], max100: 100, unlimited: [2**63 - 1], past-32-bits: 2**32 + 1}
      iou_threshold: {default: null, iou0: 0, iou-low: [0.15], iou-half: 0.5, iou1: [1]}
      score_threshold: {default: null, score-negative: -0.5, score0: [0], score-high: 0.4}
      place_of_boxes: {around-zero: {offset: 0, scale: 1}, pixels: {offset: 320, scale: 100}}
      threshold_form: [constant, fed]
    define: {centered: present(center_point_box) and center_point_box == 1}
    inputs:
      boxes:
        shape: [batches, n, 4]
        fill: "where(centered and place > 1, scale * (1 + abs(value)), offset + scale * value)"
      scores: {shape: [batches, classes, n]}
      max_output_boxes_per_class: {form: threshold_form}
      iou_threshold: {form: threshold_form}
      score_threshold: {form: threshold_form}
  at-the-overlap-limit:
    why: Small whole numbers give boxes that touch, nest, have no area, or overlap by exactly the threshold.
    choices:
      center_point_box: [0, 1]
      iou_threshold: [0, 0.25, 0.5, 1]
    crossed: [center_point_box, iou_threshold]
    define: {max_output_boxes_per_class: 100}
    inputs:
      boxes: {shape: [3, 37, 4], fill: "floor(abs(value) * 4) * where(center_point_box == 1 and place > 1, 2, 1)"}
      scores: {shape: [3, 2, 37]}
  at-the-score-limit:
    why: Only a score that is less than the threshold is removed.
    choices:
      score_threshold: [-0.5, 0, 0.25]
    define: {max_output_boxes_per_class: 9, iou_threshold: 0.5}
    inputs:
      boxes: {shape: [1, 7, 4], fill: 2 * row + place // 2}
      scores: {shape: [1, 1, 7], fill: (3 * place % 7 - 3) / 4}
  tied-scores:
    why: Equal scores may be taken in any order, but the result must follow from one.
    choices:
      max_output_boxes_per_class: [2, 100]
      iou_threshold: [0.1, 0.4]
    inputs:
      boxes: {shape: [2, 19, 4]}
      scores: {shape: [2, 2, 19], pattern: whole}
  large:
    why: Kernels sort in parts, compare boxes in blocks of 32 or 64, and may cap the candidates.
    opsets: [newest]
    choices:
      layout:
        many-boxes: {classes: 1, n: 5003, max_output_boxes_per_class: 100}
        many-kept: {classes: 1, n: 331, max_output_boxes_per_class: 1000}
        many-classes: {classes: 80, n: 67, max_output_boxes_per_class: 3}
      center_point_box: [0, 1]
    define: {iou_threshold: 0.3}
    inputs:
      boxes: {shape: [1, n, 4], fill: 300 * abs(value)}
      scores: {shape: [1, classes, n]}
  changing:
    why: The result may be empty, as it is by default, and its size follows each run's data and thresholds.
    choices:
      layout:
        no-maximum: {max_output_boxes_per_class: null}
        maximum-zero: {max_output_boxes_per_class: 0}
        no-boxes: {n: 0}
        none-eligible: {score_threshold: 2}
        new-thresholds: {score_threshold: 0.5 - run / 2, iou_threshold: run / 4, runs: 3}
        dynamic: {n: 17 - 7 * run, runs: 3}
    define: {n: 13, max_output_boxes_per_class: 9, iou_threshold: 0.25, score_threshold: -0.5}
    inputs:
      boxes: {shape: [2, n, 4]}
      scores: {shape: [2, 3, n]}
      iou_threshold: {form: fed}
      score_threshold: {form: fed}
