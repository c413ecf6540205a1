description: Dim gold stars that end in a cloud of snapping sparks
extends: aerial
params:
  color: "#ffa040"
  crackle: 1
  burn: 1.15 * bulk ^ 0.5
  glow: 0.35
  wake: 0.5
  wake_glow: 0.5
