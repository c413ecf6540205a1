description: A ball of coloured stars with no trails
extends: aerial
params:
  color: "#ff2a18"
