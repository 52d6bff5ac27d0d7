format: 1
since: {TopK: 1, CumSum: 11, Det: 11, NonZero: 9, Unique: 11, HammingWindow: 17, DFT: 17, RNN: 7, GRU: 7, LSTM: 7}
ops:
  TopK:
    - returns: [values, indices]
      call: torch.topk(x, int(k), axis, bool(largest), bool(sorted))
  CumSum:
    - &other-prefixes {only_if: exclusive != 0 or reverse != 0, refuse: "torch runs forwards, and takes in each element itself."}
    - &prefixes
      scalars: [axis]
      ignores: [exclusive, reverse]
      call: torch.cumsum(x, int(axis), dtype=x.dtype)
  CumProd:
    - *other-prefixes
    - {<<: *prefixes, call: "torch.cumprod(x, int(axis), dtype=x.dtype)"}
  LogCumSumExp: torch.logcumsumexp(x, axis)
  Det:
    - &narrow {when: {T: [float16, bfloat16]}, refuse: torch has this for float32 and float64.}
    - torch.linalg.det(x)
  NonZero: torch.nonzero(x).T
  Unique:
    - only_if: sorted == 0 or indices == 'wanted'
      refuse: torch.unique does not know where a value first occurs.
    - when: {axis: null}
      ignores: [sorted]
      returns: [y, inverse_indices, counts]
      call: torch.unique(x.flatten(), return_inverse=True, return_counts=True)
    - ignores: [sorted]
      returns: [y, inverse_indices, counts]
      call: torch.unique(x, return_inverse=True, return_counts=True, dim=axis)

  HannWindow:
    - &integers {when: {T: integers}, refuse: torch's windows are floats.}
    - scalars: [points]
      call: torch.hann_window(int(points), bool(periodic), dtype=getattr(torch, output_datatype))
  HammingWindow:
    - *integers
    - only_if: version >= 29
      scalars: [points]
      call: torch.hamming_window(int(points), bool(periodic), alpha, beta, dtype=getattr(torch, output_datatype))
    - scalars: [points]
      call: torch.hamming_window(int(points), bool(periodic), 25 / 46, 21 / 46, dtype=getattr(torch, output_datatype))
  BlackmanWindow:
    - *integers
    - scalars: [points]
      call: torch.blackman_window(int(points), bool(periodic), dtype=getattr(torch, output_datatype))
  # ONNX keeps a complex number's parts along a last axis, which a negative `axis` counts.
  DFT:
    - *narrow
    - when: {onesided: 1, inverse: 1}
      scalars: [dft_length, axis]
      call: >-
        torch.fft.irfft(
        torch.complex(*x.unbind(-1)), dft_length and int(dft_length), int(-2 if axis == None else axis) % x.ndim).unsqueeze(-1)
    - scalars: [dft_length, axis]
      call: >-
        torch.view_as_real((torch.fft.rfft if onesided else torch.fft.ifft if inverse else torch.fft.fft)(
        x.squeeze(-1) if x.shape[-1] == 1 else torch.complex(*x.unbind(-1)),
        dft_length and int(dft_length), int(-2 if axis == None else axis) % x.ndim).resolve_conj())
  STFT:
    - *narrow
    - scalars: [frame_step, frame_length]
      call: >-
        torch.view_as_real(torch.stft(x.squeeze(-1) if x.shape[-1] == 1 else torch.complex(*x.unbind(-1)),
        int(frame_length or (x.shape[1] if window is None else len(window))), int(frame_step),
        window=window, center=False, onesided=bool(onesided), return_complex=True).mT)

  # torch takes the weights direction by direction, with the gates in another order, and joins the directions in Y.
  RNN:
    - &other-runs
      only_if: direction == 'reverse' or sequence_lens != 'absent' or present(clip) or layout != 0
      refuse: torch runs whole sequences forwards or both ways, clips nothing, and keeps the batch second in its states.
    - &cell
      when: {activations: [[Tanh], [Tanh, Tanh], [Relu], [Relu, Relu]], activation_alpha: null, activation_beta: null}
      ignores: [hidden_size, direction, layout]
      returns: [Y, Y_h]
      call: >-
        (lambda steps, last: (steps.unflatten(2, (len(W), -1)).transpose(1, 2), last))(
        *(torch.rnn_tanh if activations[0] == 'Tanh' else torch.rnn_relu)(
        X, X.new_zeros(len(W), X.shape[1], R.shape[2]) if initial_h is None else initial_h,
        [part for way in range(len(W)) for part in (W[way], R[way], *(() if B is None else B[way].chunk(2)))],
        B is not None, 1, 0.0, False, len(W) == 2, False))
    - &other-cells {refuse: torch's cell has other activations or other gates.}
  GRU:
    - *other-runs
    - <<: *cell
      when:
        {activations: [null, [Sigmoid, Tanh], [Sigmoid, Tanh, Sigmoid, Tanh]], activation_alpha: null, activation_beta: null,
         linear_before_reset: 1}
      call: >-
        (lambda steps, last: (steps.unflatten(2, (len(W), -1)).transpose(1, 2), last))(*torch.gru(
        X, X.new_zeros(len(W), X.shape[1], R.shape[2]) if initial_h is None else initial_h,
        [torch.cat([part.chunk(3)[gate] for gate in (1, 0, 2)])
        for way in range(len(W)) for part in (W[way], R[way], *(() if B is None else B[way].chunk(2)))],
        B is not None, 1, 0.0, False, len(W) == 2, False))
    - *other-cells
  LSTM:
    - *other-runs
    - <<: *cell
      when:
        {activations: [null, [Sigmoid, Tanh, Tanh], [Sigmoid, Tanh, Tanh, Sigmoid, Tanh, Tanh]], activation_alpha: null,
         activation_beta: null, input_forget: 0, P: absent}
      returns: [Y, Y_h, Y_c]
      call: >-
        (lambda steps, *last: (steps.unflatten(2, (len(W), -1)).transpose(1, 2), *last))(*torch.lstm(
        X, [X.new_zeros(len(W), X.shape[1], R.shape[2]) if state is None else state for state in (initial_h, initial_c)],
        [torch.cat([part.chunk(4)[gate] for gate in (0, 2, 3, 1)])
        for way in range(len(W)) for part in (W[way], R[way], *(() if B is None else B[way].chunk(2)))],
        B is not None, 1, 0.0, False, len(W) == 2, False))
    - *other-cells
