description: Fine glitter that sifts down and flashes as it turns
params:
  colors: ["#ffc850", "#ffdf90", "#e89a2a"]
  amount: 1
  scale: 1      # of the flakes
  pace: 1
  wind: 0       # m/s, to the right
locals:
  presence: smoothstep(0, 0.2, age / life) * smoothstep(1, 0.75, age / life)
  flash: (0.5 + 0.5 * sin(age * (2 + 4 * rand("turn")) + tau * rand("phase"))) ^ 14
duration: 8
loop: true
tick_rate: 20
camera: {position: [0, 0, 14], look_at: [0, 0, 0], frame: {size: [10, 10], fill: true}}
post: {bloom: 0.45}

emitters:
  dust: &flake
    # Born all over the view, half a life's travel upstream.
    position: [-2 * wind, pace, 0]
    shape: {box: [11.5 + 3 * abs(wind), 11.5 + pace, 3]}
    rate: 7500 * amount
    life: 3..5
    speed: 0
    velocity: [wind + (-0.06..0.06), -pace * (0.25..0.6), 0]
    offset: ["0.25 * noise(origin.x * 0.5, position.y * 0.5)", 0, 0]
    size: scale * (0.009..0.015)
    color: {pick: $colors}
    # It falls in veils.
    alpha: presence * (0.12 + smoothstep(-0.3, 0.6, noise(origin.x * 0.7, origin.y * 0.15)))
    draw: {intensity: 1.1 + 12 * flash}
  flakes:
    <<: *flake
    rate: 200 * amount
    velocity: [wind + (-0.1..0.1), -pace * (0.45..0.9), 0]
    size: scale * (0.02 + 0.035 * rand() ^ 3)
    alpha: presence
    draw: {as: {card: {outline: disc, gloss: 12}}}
  blurred:
    <<: *flake
    rate: 22 * amount
    velocity: [wind * 1.4, -pace * (0.7..1.2), 0]
    size: scale * (0.12..0.3)
    alpha: presence
    draw: {as: {ring: {thickness: 1, softness: [0, 0.3]}}, blend: add, intensity: 0.03 + 0.25 * flash}
  glints:
    <<: *flake
    rate: 36 * amount
    size: scale * (0.2 + 0.6 * rand() ^ 3) * (0.4 + 0.6 * flash)
    angle: 15
    alpha: presence * flash
    draw: {as: {glint: {width: 0.02, core: 0.2}}, intensity: 4}
