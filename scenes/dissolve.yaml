description: A word or a logo that burns away on the wind
params:
  text: SPARKREEL
  image: none         # a logo to use instead, in its own colours
  color: white        # of the word; it tints a logo
  color2: "#ff8a2a"   # of the embers
  amount: 1
  wind: 1             # to the right
  hold: 1.2           # seconds before it starts to go
locals:
  span: {case: $image, of: {none: 6.4}, else: 4.4}
  grains: {case: $image, of: {none: 70000}, else: 170000}
  figure:
    case: $image
    of: {none: {text: {text: $text, width: span, height: 2.6, fit: true}}}
    else: {image: {file: $image, width: span, height: 2.8, fit: true}}
  ink: {case: $image, of: {none: color}, else: source * color}
  wait: hold + 2 * (0.55 + origin.x / span) + 0.22 * noise(origin * 2.2) + 0.08 * noise(origin * 9) + 0.08 * rand("late")
  loose: max(age - wait, 0)   # seconds since the wind took this grain
duration: hold + 4.8
tick_rate: 30
camera: {position: [0, 0, 12], look_at: [0, 0, 0], frame: [span * 1.25, 4.5]}
post: {bloom: 0.15}

emitters:
  grains: &grain
    shape: $figure
    bursts: grains * amount
    life: wait + 0.3 + 1.9 * rand() ^ 2
    speed: 0
    forces:
      - gravity: [wind * (age > wait), 1.1 * (age > wait), 0]
      - turbulence: {strength: 2.4 * (age > wait), scale: 0.8, flat: true}
      - drag: 1..3
    size: (0.011 - 0.002 * smoothstep(0, 0.4, loose)) / sqrt(amount)
    color: {over: age - wait, curve: {-0.15: ink, 0: "mix(color2, white, 0.4)", 0.3: color2, 1.6: color2 * 0.5}}
    alpha: smoothstep(0, 0.5, age) ^ 2 * smoothstep(life, wait, age)
    draw: {as: disc, blend: alpha}
  embers:
    <<: *grain
    bursts: 1800 * amount
    life: wait + (0.8..2.2)
    size: 0.008 + 0.02 * rand() ^ 8
    color: color2
    alpha: smoothstep(0, 0.05, loose) * smoothstep(life, wait, age)
    draw: {intensity: 9 + 7 * sin(age * (8..20) + id)}
