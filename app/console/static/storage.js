// A browser's storage may be full, or forbidden, as it can be in a frame of an LMS.

// Returns what `action` returns, or null if the storage cannot be used.
export function stored(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    return null;
  }
}
