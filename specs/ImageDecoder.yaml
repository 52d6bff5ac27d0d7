# yaml-language-server: $schema=spec.schema.json
format: 2
op: ImageDecoder
rule: The pixels of an image file by row, column and channel. What cannot be decoded gives an empty tensor.
source: https://onnx.ai/onnx/operators/onnx__ImageDecoder.html
signatures:
  20: {T: [uint8]}
inputs: {stream: T}
attributes:
  pixel_format: {type: string, default: "'RGB'"}
outputs: {image: T}
requires:
  the stream is a list of bytes: rank(stream) == 1
  the pixel format is RGB, BGR or Grayscale: pixel_format == 'RGB' or pixel_format == 'BGR' or grey
shapes: {image: "[*image_size(stream), 1 if grey else 3]"}
meaning:
  grey: pixel_format == 'Grayscale'
  pixels: image_pixels(stream)
  # ITU-R BT.601's weights, as a sample of what `grey-weights` allows.
  luma: (sum(pixels * [299, 587, 114]) + 500) // 1000
  image: luma if grey else take(pixels, [2, 1, 0], 2) if pixel_format == 'BGR' else pixels
  # No format has a file this short, nor one of a single repeated byte.
  no_image: count(stream) < 7 or not anywhere(stream != stream[0])
corners:
  grey-weights:
    when: grey and anywhere(least(pixels) != largest(pixels))
    readings:
      any-weights:
        why: The prose gives no weights for the three colours, so a grey is anywhere between the least and the greatest.
        between: {image: [least(pixels), largest(pixels)]}
  no-image:
    when: no_image
    readings:
      empty:
        why: "If it can't decode for any reason, \"it will return an empty matrix\". The prose does not say which size is 0."
        any_size: [image]
        holds:
          the image is empty: prod(shape(image))[0] == 0
  other-file:
    when: not no_image and shape(pixels)[0] == 0
    may_refuse: true
    readings:
      undefined:
        why: >-
          Decoders of a lossy format may differ in any pixel, and some recover a part of a damaged file. The oracle reads only
          BMP, PNM and PNG that are whole and opaque, with up to 8 bits a sample.
        undefined: true
        any_size: [image]
examples:
  # "P6 2 1 255", and two pixels.
  - given: {stream: [80, 54, 32, 50, 32, 49, 32, 50, 53, 53, 10, 1, 2, 3, 9, 8, 7], pixel_format: "'BGR'"}
    expect: {image: [[[3, 2, 1], [7, 8, 9]]]}
    reject: {image: [[[1, 8, 3], [9, 2, 7]]]}
  # "P1 2 1 10": black, then white.
  - given: {stream: [80, 49, 32, 50, 32, 49, 32, 49, 48], pixel_format: "'Grayscale'"}
    expect: {image: [[[0], [255]]]}
    reject: {image: [[[1], [0]]]}
families:
  files:
    why: Each way to store pixels gives each pixel format, in rows that end inside a byte or a word.
    crossed: [encoding, pixel_format]
    choices:
      encoding: [
        bmp1, bmp4, bmp8, bmp24, bmp24-top-down, pbm, pbm-plain, pgm, pgm-plain, ppm, ppm-plain,
        png-grey1, png-grey2, png-grey4, png-grey8, png-palette1, png-palette2, png-palette4, png-palette8,
        png-rgb, png-interlaced, png-rgb-alpha, png-grey-alpha,
      ]
      pixel_format: [null, BGR, Grayscale]
      size: {wide: [6, 11], square: [8, 8]}
    inputs:
      stream: {fill: "sample_image(encoding, size, 0)"}
  sizes:
    why: An axis of 1 or 3 can be taken for the channels, and the same program must take images of other sizes.
    choices:
      encoding: [bmp24, ppm, pgm, png-rgb, png-interlaced]
      pixel_format: [RGB, BGR, Grayscale]
      size: {pixel: [1, 1], row: [1, 5], column: [5, 1], three: [3, 3], large: [37, 67], dynamic: [2 + run, 7 - 2 * run]}
      given: [fed, constant]
    define: {runs: 1 if given == constant else 2}
    inputs:
      stream: {fill: "sample_image(encoding, size, 1 + run)", form: given}
  no-image:
    why: A stream that is no image gives an empty tensor, and no error.
    choices:
      data: {zeros: 0 * range(64), cut-short: [137, 80, 78, 71]}
      pixel_format: [null, Grayscale]
    inputs:
      stream: {fill: data}
