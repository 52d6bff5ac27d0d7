// For look-ups that cannot miss unless the page has a fault.

/**
 * @template T
 * @param {T | null | undefined} value
 * @returns {T}
 */
export function required(value) {
  if (value === null || value === undefined) throw new Error("a value that the report needs is missing");
  return value;
}
