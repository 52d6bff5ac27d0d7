# yaml-language-server: $schema=spec.schema.json
format: 2
op: CastLike
extends: conversion
rule: Each element in the dtype of the second input, as Cast converts it.
source: https://onnx.ai/onnx/operators/onnx__CastLike.html
signatures:
  15: {T1: [numbers, bool], T2: [numbers, bool]}
  19: {T1: [numbers, bool], T2: [numbers, bool]}
  21: {T1: [numbers, bool], T2: [numbers, bool]}
  23: {T1: [numbers, bool], T2: [numbers, bool]}
  24: {T1: [numbers, bool], T2: [numbers, bool]}
  25: {T1: [numbers, bool], T2: [numbers, bool]}
inputs:
  x: T1
  like: {type: T2, shape: []}
settings: {default: {like: 0}}
families: {rounds-twice: {define: {like: 0}}}
examples:
  - {types: {T2: int32}, given: {x: [-1.9, 2.5], like: 0}, expect: {y: [-1, 2]}}
