export function Header() {
  return null;
}
export function StatusBar() {
  return null;
}
