# yaml-language-server: $schema=spec.schema.json
format: 2
op: StringNormalizer
rule: The strings that are not stop words, in order, in lower case, in upper case or as they are.
source: https://onnx.ai/onnx/operators/onnx__StringNormalizer.html
signatures:
  10: {T: [string]}
inputs: {x: T}
attributes:
  case_change_action: {type: string, default: "'NONE'"}
  is_case_sensitive: {type: int, default: 0}
  locale: {type: string}
  stopwords: {type: strings}
outputs: {y: T}
requires:
  the input is a list or a single row: rank(x) == 1 or rank(x) == 2 and shape(x)[0] == 1
  the action is LOWER, UPPER or NONE: case_change_action == 'LOWER' or case_change_action == 'UPPER' or case_change_action == 'NONE'
shapes: {y: "[*shape(x)[:-1], maximum(survivors, 1)]"}
meaning:
  words: reshape(x, [-1])
  stops: text(stopwords if present(stopwords) else [])
  folds: is_case_sensitive == 0 and count(stops) > 0
  stays: not (is_among(lowercase(words), lowercase(stops)) if folds else is_among(words, stops))
  survivors: sum(stays)[0]
  # "If all elements in X are dropped, the output will be the empty value of string tensor with shape [1]".
  kept: take(words, true_places(stays)[0], 0) if survivors > 0 else text([''])
  changed: lowercase(kept) if case_change_action == 'LOWER' else uppercase(kept) if case_change_action == 'UPPER' else kept
  y: reshape(changed, [*shape(x)[:-1], -1])
  language: locale if present(locale) else 'en_US'
corners:
  named-locale:
    when: present(locale)
    may_refuse: true
    readings:
      available: {why: "Its name is an \"environment dependent string\", which a system may not know."}
  doubtful-stop-word:
    when: folds and not all(has_settled_case(concat(words, stops, 0), language))[0]
    may_refuse: true
    readings:
      undefined: {why: The locale and the library decide which of these letters are equal., undefined: true, any_size: [y]}
  doubtful-letter:
    when: case_change_action != 'NONE' and not reshape(has_settled_case(kept, language), shape(y))
    readings:
      undefined: {why: The locale and the library decide the other case of such a letter., undefined: true}
  no-strings:
    when: count(words) == 0
    may_refuse: true
    readings:
      either-length:
        why: The prose does not say whether all elements are dropped where there are none.
        any_size: [y]
        holds:
          there is at most one string, which is empty: prod(shape(y))[0] <= 1 and not anywhere(y != text(''))
no_effect:
  locale: It decides only the letters whose case the spec leaves undefined.
examples:
  - {given: {x: [The, Cat, a, ""], stopwords: [the, A]}, expect: {y: [Cat, ""]}, reject: {y: [cat, a]}}
  - given: {x: [[The, the, "caf\xe9"]], stopwords: [the], is_case_sensitive: 1, case_change_action: "'UPPER'"}
    expect: {y: [[THE, "CAF\xc9"]]}
    reject: {y: [[The, "CAF\xe9"]]}
  - {given: {x: [[a, A]], stopwords: [a]}, expect: {y: [[""]]}}
families:
  words:
    why: Stop words are whole elements, and are found before the case changes.
    crossed: [case_change_action, is_case_sensitive]
    choices:
      case_change_action: [null, NONE, LOWER, UPPER]
      is_case_sensitive: [null, 0, 1]
      listed:
        default: {stopwords: null}
        small: {stopwords: "['the', 'a', '\\xe9t\\xe9']"}
        capital: {stopwords: "['The', 'OF', 'OF', '\\u0414\\u0410']"}
      data:
        ascii: text(['The', 'the', 'THE', 'theme', 'Cat', 'a', 'A', 'of', 'OF', 'Az@[`{09', 'Cat'])
        accents: text(['\xc9t\xe9', '\xe9t\xe9', 'The', '\u0434\u0430', '\u0414\u0410', '\u0394\u03b1', '\u65e5\U0001f600'])
        phrases: text(['The Cat', 'out of the', ' a', 'the', 'X\x20\x20y', 'OF'])
        with-empty: text(['', 'Cat', 'the', '', 'OF'])
      rows: {list: [], row: [1]}
    inputs:
      x: {fill: "reshape(data, [*rows, -1])"}
  all-dropped:
    why: One empty string is left.
    crossed: [sizes]
    choices:
      sizes: {one: [1], several: [3], row-of-one: [1, 1], row: [1, 3], empty: [0]}
      case_change_action: [null, UPPER]
      is_case_sensitive: [0, 1]
    define: {stopwords: "['a', 'the']"}
    inputs:
      x: {shape: sizes, fill: "take(text(['the', 'a']), place % 2, 0)"}
  locales:
    why: Every locale agrees on the ASCII letters other than i.
    crossed: [name]
    choices:
      name: {english: {locale: "'en_US.UTF-8'"}, plain: {locale: "'C'"}, unicode: {locale: "'C.UTF-8'"}}
      case_change_action: [NONE, LOWER, UPPER]
      is_case_sensitive: [0, 1]
      rows: {list: [], row: [1]}
    define: {stopwords: "['the', 'OF']"}
    inputs:
      x: {fill: "reshape(text(['The', 'the', 'theme', 'Cat', '', 'of', 'OF', 'Az@[`{09', 'the Cat']), [*rows, -1])"}
  lengths:
    why: How many strings are left changes from run to run.
    choices:
      sizes: {short: [9], dynamic: [1, 4 + 3 * run], long: [1031]}
      case_change_action: [null, LOWER]
      is_case_sensitive: [0, 1]
    define: {runs: 3, stopwords: "['the', 'OF']"}
    inputs:
      x: {shape: sizes, role: index, size: 6, pattern: positive, fill: "take(text(['Cat', 'the', 'OF', 'of', 'dog', 'The']), value, 0)"}
