export function Viewport() {
  return null;
}
