<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="opconform" tests="1" failures="0" errors="1">
<testsuite name="onnxruntime-cpu.Clip" tests="1" failures="0" errors="1" skipped="0" time="0.068">
<properties><property name="runtime" value="onnxruntime"/><property name="version" value="1.32.0"/><property name="device" value="cpu"/></properties>
<testcase classname="onnxruntime-cpu.Clip" name="Clip/6/float16/negative/attribute/after-relu" time="0.068"><error type="error" message="error: Fail: [ONNXRuntimeError] : 1 : FAIL : Exception during initialization: /o ... oviders/cpu/math/clip.h:23 onnxruntime::clip_internal::Clip_6Base&lt;T&gt;::Clip_6Base(const onnxruntime::OpKernelInfo&amp;) [with T = float] min_ &lt;= max_ was false.">cause: only-with-optimizer
Fail: [ONNXRuntimeError] : 1 : FAIL : Exception during initialization: /onnxruntime_src/onnxruntime/core/providers/cpu/math/clip.h:23 onnxruntime::clip_internal::Clip_6Base&lt;T&gt;::Clip_6Base(const onnxruntime::OpKernelInfo&amp;) [with T = float] min_ &lt;= max_ was false.
input x: float16[131]
y2 = Relu-6(x)
y = Clip-6(x=y2, min=-7.0, max=-2.0)
output y: float16[131]</error></testcase>
</testsuite>
</testsuites>
