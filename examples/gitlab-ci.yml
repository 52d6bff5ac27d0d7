# Set OPCONFORM_GIT_URL to a clone of opconform, and commit baseline.yaml with baseline.cases.json.
conformance:
  image: python:3.11
  script:
    - pip install "git+$OPCONFORM_GIT_URL" onnxruntime==1.32.0
    - opconform run -b onnxruntime-cpu --profile quick --baseline baseline.yaml --out opconform-report
  artifacts:
    when: always
    expose_as: Conformance report
    paths:
      - opconform-report/report.html
      - opconform-report/results.jsonl
    reports:
      junit: opconform-report/junit.xml
