# yaml-language-server: $schema=spec.schema.json
format: 2
op: RegexFullMatch
rule: Whether the whole of each string matches a pattern in the syntax of RE2.
source: https://onnx.ai/onnx/operators/onnx__RegexFullMatch.html
signatures:
  20: {T: [string]}
inputs: {x: T}
attributes:
  # ONNX's schema lets it be left out, and gives that no meaning.
  pattern: {type: string, required: true}
outputs: {y: bool}
shapes: {y: shape(x)}
meaning:
  y: full_match(x, pattern)
corners:
  other-syntax:
    when: not is_common_regex(pattern)
    may_refuse: true
    readings:
      undefined: {why: "The pattern is invalid, or uses a part of RE2 that the oracle does not read.", undefined: true}
  beyond-ascii:
    when: is_common_regex(pattern) and not regex_decides(x, pattern)
    readings:
      undefined: {why: "The oracle does not follow RE2's (?i) and \\B beyond ASCII.", undefined: true}
examples:
  - {given: {x: [ab, abb, cab, a], pattern: "'a|ab'"}, expect: {y: [true, false, false, true]}, reject: {y: [false, true, true, false]}}
  - {given: {x: ["\xe9", "\n", "", ab], pattern: "'.'"}, expect: {y: [true, false, false, false]}}
  - {given: {x: ["12", "\u0661", "1\n"], pattern: 'r"\d+$\s?"'}, expect: {y: [true, false, false]}}
families:
  syntax:
    why: Each piece of syntax, on strings that match it wholly, in part and not at all.
    crossed: [piece]
    choices:
      piece:
        empty: {pattern: "''"}
        literal: {pattern: "'ab'"}
        dot: {pattern: "'.'"}
        dots: {pattern: "'a.b'"}
        anything: {pattern: "'.*'"}
        with-newline: {pattern: "'(?s)a.*'"}
        alternatives: {pattern: "'a|ab|abc'"}
        empty-alternative: {pattern: "'a(|b)'"}
        star: {pattern: "'ab*'"}
        plus: {pattern: "'(ab)+'"}
        optional: {pattern: "'a?b?c?'"}
        lazy: {pattern: "'a.*?'"}
        nested: {pattern: "'(?:a*b?)*c'"}
        exactly: {pattern: "'.{2}'"}
        at-least: {pattern: "'a{2,}'"}
        from-to: {pattern: "'[ab]{2,3}'"}
        range: {pattern: "'[a-c0-9_.-]+'"}
        negated: {pattern: "'[^a]'"}
        digits: {pattern: 'r"\d+(\.\d*)?"'}
        word: {pattern: 'r"\w+"'}
        not-word: {pattern: 'r"a\Wb"'}
        space: {pattern: 'r"\S+\s\S*"'}
        escapes: {pattern: 'r"a(\.|\*|\x20|\t)b"'}
        anchors: {pattern: "'^ab$'"}
        text-anchors: {pattern: 'r"\Aab\z"'}
        boundary: {pattern: 'r"a\b.*"'}
        any-case: {pattern: "'(?i)a[b-c]+'"}
        accented: {pattern: "'[\\xe0-\\xff]|\\u65e5.'"}
        nul: {pattern: 'r"a\x00.*"'}
      data:
        ascii: >-
          text(['', 'a', 'b', 'c', 'A', 'aa', 'ab', 'AB', 'aaa', 'abb', 'abc', 'aBc', 'cab', 'abab', 'aabbc', 'a.b', 'a*b',
          'a b', 'a\tb', 'a_b', 'a-b', '7', '3.14', '3.', '.5', ' ', 'ab '])
        lines: text(['\n', 'ab\n', '\nab', 'a\nb', 'ab\nab', 'a\rb', 'a\0b', 'a\0', 'ab', 'a'])
        unicode: text(['\xe9', '\xc9', 'e\u0301', 'a\xe9b', '\u65e5\u672c', '\U0001f600', 'a\U0001f600b', 'ab', 'a'])
    inputs:
      x: {fill: data}
  ascii-classes:
    why: In RE2 these classes hold only ASCII, and `$` is only at the very end. Other engines differ.
    choices:
      piece:
        digits: {pattern: 'r"\d"'}
        word: {pattern: 'r"\w"'}
        space: {pattern: 'r"\s"'}
        dollar: {pattern: 'r"a$\n?"'}
    inputs:
      x: {fill: "text(['7', '\\u0663', 'a', '\\xe9', ' ', '\\v', '\\xa0', '\\u2003', 'a\\n'])"}
  shapes:
    why: The result has the input's shape.
    choices:
      sizes: {scalar: [], matrix: [2, 3], rank4: [2, 1, 3, 2], empty: [0], no-columns: [2, 0], long: [1031]}
      given: [fed, constant]
    define: {pattern: "'w.*[0-7]'", runs: 3 if given == fed else 1}
    inputs:
      x: {shape: sizes, form: given}
