description: A blinding flash and a hard bang
extends: aerial
params:
  color: white
  stars: 0
  burn: 0.01
  report: 1
emitters:
  flash: {events: []}
