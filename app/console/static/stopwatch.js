// Counts only the time during which the page can be seen.
export function stopwatch() {
  let earlierSeconds = 0;
  let since = document.hidden ? null : performance.now();
  const read = () => earlierSeconds + (since === null ? 0 : (performance.now() - since) / 1000);
  document.addEventListener("visibilitychange", () => {
    earlierSeconds = read();
    since = document.hidden ? null : performance.now();
  });
  return read;
}
