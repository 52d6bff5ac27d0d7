# What ran these cases. Reports and certificates show it.
format: 1
name: exported
runtime: ""
version: ""
device: ""
details: {}  # such as {firmware: "4.2", compiler: "-O2"}
