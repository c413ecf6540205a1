// What the parts of the canvas have in common.

export type Context = CanvasRenderingContext2D;

const colors = new Map<string, string>();

/** One of the theme's. */
export function color(name: "well" | "panel" | "raised" | "hover" | "line" | "text" | "dim" | "accent" | "z"): string {
  const found = colors.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  colors.set(name, found);
  return found;
}

export function ink(context: Context, style: string, opacity = 1) {
  context.fillStyle = context.strokeStyle = style;
  context.globalAlpha = opacity;
}

export function verticalLine(context: Context, x: number, top: number, length: number) {
  context.fillRect(Math.round(x), top, 1, length);
}

export function polygon(context: Context, ...corners: [number, number][]) {
  context.beginPath();
  for (const [x, y] of corners) context.lineTo(x, y);
  context.closePath();
  context.fill();
}
