# Square blocks of an image change places with its channels. The meaning defines `channels`, `height` and `width`,
# which are those of the image with one channel for each block. Each family's `shape` gives the input's from the same.
inputs: {x: T}
attributes:
  blocksize: {type: int, required: true}
  mode: {type: string, default: "'DCR'"}
outputs: {y: T}
requires:
  x is a batch of images: rank(x) == 4
  a block has elements: blocksize > 0
  the mode is DCR or CRD: absent(mode) or mode == 'DCR' or mode == 'CRD'
meaning:
  images: shape(x)[0]
  channel_first: present(mode) and mode == 'CRD'
families:
  every-dtype:
    why: A copy must keep every bit, in every version and either mode.
    crossed: [version]
    choices:
      mode: {default: null, crd: "'CRD'"}
    define: {blocksize: 2, sizes: [2, 3, 2, 5]}
    inputs: {x: {shape: shape, pattern: varied}}
  blocks:
    why: The two modes agree on one channel, and rows and columns of blocks can be swapped unseen in a square image.
    crossed: [mode]
    choices:
      T: [float32]
      mode: {default: null, dcr: "'DCR'", crd: "'CRD'"}
      blocksize: [1, 2, 3, 4]
      sizes:
        unequal: [2, 3, 4, 5]
        square: 0 * range(4) + blocksize
        one-channel: [1, 1, 3, 2]
        one-block: [3, 2, 1, 1]
        one-column: [1, 2, 3, 1]
    inputs: {x: {shape: shape, pattern: varied}}
  sizes:
    why: Kernels take channels in vectors and split images among threads, and shapes may be empty or change.
    opsets: [13, newest]
    crossed: [version]
    choices:
      T: [uint8, float32]
      mode: {default: null, crd: "'CRD'"}
      layout:
        many-channels: {sizes: [1, 16, 5, 7]}
        odd-channels: {sizes: [2, 19, 3, 5]}
        large-image: {sizes: [1, 3, 67, 65]}
        large-blocks: {sizes: [1, 2, 3, 2], blocksize: 8}
        no-images: {sizes: [0, 2, 3, 2]}
        no-rows: {sizes: [2, 2, 0, 3]}
        dynamic: {sizes: [1 + run, 2, 4 - run, 1 + 2 * run], runs: 3}
    define: {blocksize: 2}
    inputs: {x: {shape: shape, pattern: varied}}
