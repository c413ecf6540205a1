description: A title that blows away from left to right
params:
  words: sparkreel
  wait: 0.8 + (origin.x + 3.5) * 0.35 + 0.2 * noise(origin * 2) + 0.15 * rand("late")
  loose: max(age - wait, 0)   # seconds since the wind took this particle
camera: {position: [0, 0.3, 8], look_at: [0, 0.3, 0]}
post: {bloom: 0.2}
emitters:
  title:
    shape: {text: {text: $words, width: 7}}
    bursts: 200000
    life: 5
    speed: 0
    forces:
      - gravity: [-1.2 * (age > wait), 1.6 * (age > wait), 0]
      - turbulence: {strength: 4 * (age > wait), scale: 0.8}
      - drag: 1..3
    size: 0.012
    color: {over: loose, curve: {0: white, 0.15: "#ffd070", 0.6: "#ff6020", 1.5: "#801030"}}
    alpha: 1 - smoothstep(0, 0.3 + 1.3 * rand("fade") ^ 2, loose)
    draw: {as: disc, blend: alpha}
