description: A cloud of white stars that blink
extends: aerial
params:
  color: "#f0f4ff"
  strobe: 1
  burn: 2.3 * bulk ^ 0.4
