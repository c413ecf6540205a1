description: A word written in stars
extends: pattern
params:
  text: HELLO
  color: "#ffd890"
  stars: 420
  star_size: 0.75
  askew: 0.2
  figure: position - emitter
emitters:
  star:
    shape: {text: {text: $text, width: 2.6}}
    speed: 0
