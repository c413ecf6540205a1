description: A face drawn in stars
extends: pattern
params:
  color: "#ffd020"
  stars: 60
  figure: 'if(index < 40, [cos(rim), sin(rim), 0], if(index < 52, 0.58 * [cos(mouth), sin(mouth), 0], eye))'
locals:
  rim: tau * index / 40
  mouth: pi * (1.17 + 0.66 * (index - 40) / 11)
  eye: '[if(index < 56, -0.33, 0.33) + 0.04 * cos(index * pi / 2), 0.3 + 0.07 * sin(index * pi / 2), 0]'
  star_color: if(index < 40, mix(color, change_to, spent > 0.5), if(index < 52, rgb(255, 42, 24), rgb(56, 104, 255)))
