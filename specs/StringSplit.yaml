# yaml-language-server: $schema=spec.schema.json
format: 2
op: StringSplit
rule: The parts of each string between delimiters, or else between runs of whitespace, and how many there are.
source: https://onnx.ai/onnx/operators/onnx__StringSplit.html
signatures:
  20: {T: [string]}
inputs: {x: T}
attributes:
  delimiter: {type: string}
  maxsplit: {type: int}
outputs: {y: T, counts: int64}
shapes: {y: "[*shape(x), width]", counts: shape(x)}
meaning:
  # "If left unset or set to the empty string, the input is split on consecutive whitespace."
  separator: delimiter if present(delimiter) else ''
  most: maxsplit if present(maxsplit) else -1
  parts: substrings(x, separator, most)
  found: substring_counts(x, separator, most)
  width: largest(concat(reshape(found, [-1]), [0], 0))[0]
  y: parts
  counts: found
corners:
  negative-maxsplit:
    when: present(maxsplit) and maxsplit < 0
    may_refuse: true
    readings:
      undefined: {why: The prose gives a negative number no meaning., undefined: true, any_size: [y]}
  wide-whitespace:
    when: separator == '' and anywhere(has_doubtful_space(x))
    readings:
      undefined: {why: The prose does not say whether whitespace goes beyond ASCII's six., undefined: true, any_size: [y]}
  space-after-the-suffix:
    when: separator == '' and anywhere(trimmed(parts) != parts)
    consistent: true
    readings:
      kept: {why: "After the last split, \"the trailing suffix of input string\" is added."}
      removed: {why: "\"Leading or trailing whitespace is removed in the output.\"", set: {y: trimmed(parts)}}
  empty-string:
    when: separator != '' and anywhere(x == text(''))
    consistent: true
    readings:
      one-part: {why: "Delimiters \"delimit empty strings\", so n of them give n + 1 parts."}
      no-part:
        why: The prose does not say that a string with no characters has a substring.
        set: {counts: "where(x == text(''), 0, found)"}
  only-empty-strings:
    when: separator != '' and width == 1 and not anywhere(x != text(''))
    readings:
      either-width:
        why: The last axis is as long as the greatest count, which is 1 or 0 by the two readings above.
        any_size: [y]
        holds:
          each string has at most one part, which is empty: >-
            not anywhere(shape(y)[:-1] != shape(x)) and shape(y)[-1] <= 1 and not anywhere(y != text(''))
examples:
  - given: {x: ["a,,b", ",", c], delimiter: "','"}
    expect: {y: [[a, "", b], ["", "", ""], [c, "", ""]], counts: [3, 2, 1]}
    reject: {counts: [2, 0, 0]}
  - {given: {x: [" a \t b\nc ", " "]}, expect: {y: [[a, b, c], ["", "", ""]], counts: [3, 0]}}
  - {given: {x: [" a  b  c"], maxsplit: 1}, expect: {y: [[a, "b  c"]], counts: [2]}}
  - {given: {x: [aaa], delimiter: "'aa'"}, expect: {y: [["", a]], counts: [2]}, reject: {y: [[a, ""]]}}
families:
  delimiters:
    why: Delimiters of one and several bytes, at either end, side by side and overlapping.
    crossed: [mark, maxsplit]
    choices:
      mark:
        comma: {delimiter: "','"}
        space: {delimiter: "' '"}
        dot: {delimiter: "'.'"}
        pair: {delimiter: "'--'"}
        word: {delimiter: "'aba'"}
        two-bytes: {delimiter: "'\\xe9'"}
      maxsplit: [null, 0, 1, 2, 99]
      data: {inner: 7, ends: 12, with-empty: 13}
    define:
      d: text(delimiter)
      samples:
        - text('one')
        - joined(joined(text('a'), d), text('b'))
        - joined(joined(text('x'), joined(d, d)), text('y'))
        - joined(joined(joined(text('p'), d), joined(text('q r'), d)), joined(joined(text('s'), d), text('t')))
        - text('a---b-c')
        - text('xababa\xe8y')
        - joined(joined(text('\u65e5'), d), text('\U0001f600\t!'))
        - d
        - joined(d, text('a'))
        - joined(text('a'), d)
        - joined(joined(d, d), d)
        - joined(joined(text(' a '), d), text(' b '))
        - text('')
    inputs:
      x: {fill: "samples[:data]"}
  whitespace:
    why: A run of whitespace is one separator, and none at either end gives a part.
    crossed: [mark, maxsplit, data]
    choices:
      mark: {default: {delimiter: null}, empty: {delimiter: "''"}}
      maxsplit: [null, 0, 1, 2, 99]
      data:
        single-spaces: text(['a b c', 'one', 'p q r s t', 'a,b \xe9'])
        runs: text(['a\x20\x20b', 'p\x20\x20\x20q r\x20\x20s'])
        leading: text([' a b', '\x20\x20a\x20\x20b c d'])
        trailing: text(['a ', 'a b\x20\x20', ' a b c '])
        blank: text(['', ' ', '\x20\x20\x20', 'a b'])
        only-blank: text(['', ' '])
        tabs-and-lines: text(['a\tb', 'a\nb\r\nc', 'a \t b\fc\vd'])
    inputs:
      x: {fill: data}
  shapes:
    why: The parts go along a new last axis, whose length the data decide.
    crossed: [sizes]
    choices:
      sizes: {scalar: [], one: [1], matrix: [2, 3], square: [3, 3], rank4: [2, 1, 3, 2], empty: [0], no-columns: [2, 0], long: [1031]}
      mark: {default: {delimiter: null}, space: {delimiter: "' '"}}
      given: [fed, constant]
    define: {runs: 3 if given == fed else 1}
    inputs:
      x:
        shape: sizes
        form: given
        role: index
        size: 5 - run
        pattern: positive
        fill: take(text(['a', 'b c', 'd e f', 'gh i', 'j k l m n']), value, 0)
  only-empty:
    why: No string has a character, so the last axis may have no length.
    define: {delimiter: "','"}
    inputs:
      x: {fill: "text(['', ''])"}
