# Each element's result depends on its slice along one axis.
inputs: {x: T}
attributes:
  axis: {type: int, default: -1}
outputs: {y: T}
reduction: {axes: axis}
settings:
  default: {}
  first: {axis: 0}
  second: {axis: 1}
  second-last: {axis: -2}
  fourth: {axis: 3}
main_settings: [default, first]
