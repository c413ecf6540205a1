description: Stars that leave trails of delayed flashes
extends: aerial
params:
  color: "#ffe0a0"
  glitter: 2
  glow: 0.35
  burn: 1.9 * bulk ^ 0.5
  wake_tint: 1
