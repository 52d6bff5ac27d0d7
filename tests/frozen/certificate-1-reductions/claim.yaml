format: 1
vendor: Frozen sample
product: A runtime whose float16 ReduceSum keeps a float16 running total
dtypes: [float16]
opsets: [13]
waivers:
  - cases: [ReduceMax/*/planted-19x19, ReduceMin/*/planted-19x19, ReduceLogSumExp/*/planted-19x19]
    reason: NaN is lost in some lanes, and the exponential overflows.
