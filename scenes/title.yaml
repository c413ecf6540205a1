description: A title that forms from dust, shimmers, and burns away
params:
  text: SPARKREEL
  image: none         # a logo to use instead, in its own colours
  font: serif:bold
  tracking: 0.12      # added space between letters, in em
  color: "#f0c987"    # of the letters and their dust
  color2: "#ff7a1f"   # of the embers
  amount: 1
  wind: 1             # to the right
  hold: 2.2           # seconds that it stands complete
locals:
  span: {case: $image, of: {none: 6.2}, else: 4.4}
  grains: {case: $image, of: {none: 130000}, else: 200000}
  grain: {case: $image, of: {none: 0.0085}, else: 0.011}
  figure:
    case: $image
    of: {none: {text: {text: $text, font: $font, tracking: tracking, width: span, height: 1.7, fit: true}}}
    else: {image: {file: $image, width: span, height: 2.6, fit: true}}
  arrival: 3.1 + 0.9 * target.x / span + 0.15 * noise(target * 1.3) + 0.2 * rand("late") ^ 3
  goal:
    case: $image
    of:
      none:
        text: {text: $text, font: $font, tracking: tracking, width: span, height: 1.7, fit: true}
        pair: near
        by: arrival
        over: 2.3
    else: {image: {file: $image, width: span, height: 2.6, fit: true}, pair: near, by: arrival, over: 2.3}
  # The dust hands over to the letters, whose burst of as many has the very same places.
  formed: 4
  # Brushed metal, and a band of light that crosses it.
  metal: color * (0.82 + 0.17 * clamp(position.y * 4, -1, 1) + 0.1 * noise(position.x * 0.9 + position.y, 5) + 0.05 * noise(position.x * 3, position.y * 60))
  ink: {case: $image, of: {none: metal}, else: source}
  band: (position.x + 0.5 * position.y) / span + 0.8 - 1.6 * (t - formed + 0.3) / (hold + 0.3)
  sheen: exp(-260 * band ^ 2) + 0.5 * exp(-3000 * (band + 0.11) ^ 2)
  shine: {case: $image, of: {none: 3}, else: 1}
  landed: smoothstep(arrival - 0.9, arrival - 0.1, t)
  risen: smoothstep(0, 1.3, t - 0.4 * rand("rise")) ^ 2
  ragged: 0.25 * noise(origin * 2.2) + 0.1 * noise(origin * 9) + 0.04 * noise(origin * 31)
  # When the fire reaches a place, and the seconds since.
  lit: formed + hold + 0.35 + 1.9 * (0.5 + origin.x / span) + ragged
  burnt: t - lit
  loose: burnt > 0.05 + 0.15 * rand("late")
  end: formed + hold + 4.8
duration: end + 0.1
tick_rate: 20
camera: {position: [0, 0, 12.4 - 0.9 * t / end], look_at: [0, 0, 0], frame: [8.2 - 0.6 * t / end, 4.6 - 0.34 * t / end]}
post: {bloom: 0.22}

emitters:
  motes:
    shape: {box: [9, 4.5, 5]}
    bursts: 450 * amount
    life: end
    spread: 180
    speed: 0..0.06
    velocity: [0.05 * wind, 0.02, 0]
    size: 0.008 + 0.05 * rand("big") ^ 9
    color: color
    alpha: smoothstep(0, 2, t) * smoothstep(end, end - 2.5, t) * (0.3 + 0.25 * sin(t * (0.5..2) + id)) * (1 - 0.7 * rand("big") ^ 4)
  dust: &dust
    # Turbulence draws a few threads out into veils.
    shape: {line: {from: [-4.4, 0, 0], to: [4.4, 0, 0]}}
    position: [0, 0.16 * (floor(rand("thread") * 6) - 2.5) + 0.05 * gauss("y") * rand("stray") ^ 3, 0]
    bursts: grains * amount
    life: formed
    velocity: [0.3 * wind, "0.9 * noise(position.x * 0.5, position.y * 0.8, 3)", 0]
    forces: [turbulence: {strength: 1.6, scale: 1, flat: true}, drag: 1.4]
    target: $goal
    size: grain * (0.8 + 0.2 * landed) / sqrt(amount)
    color: mix(color, ink, landed)
    alpha: risen * mix(0.22 * smoothstep(4.6, 3, abs(position.x)), 1, landed ^ 2)
    draw: {as: disc, blend: alpha, intensity: 1 + shine * sheen}
  glitter:
    <<: *dust
    bursts: 1600 * amount
    position: [0, 0.45 * gauss("y"), 0]
    size: 0.008 + 0.02 * rand() ^ 8
    color: mix(color, white, 0.4 * rand())
    alpha: risen * smoothstep(arrival + 0.1, arrival - 0.5, t)
    draw: {intensity: 5 + 4.5 * sin(age * (6..16) + id)}
  smoke:
    shape: $figure
    bursts: {at: formed, count: 110}
    life: lit - formed + (1.4..2.2)
    speed: 0
    forces: [gravity: [0.6 * wind * (burnt > 0), 0.8 * (burnt > 0), 0], drag: 1.5]
    size: 0.25 + 0.45 * max(burnt, 0)
    angle: 0..360
    color: {over: burnt, curve: {0: color2 * 0.7, 0.7: "#6a5c50"}}
    alpha: 0.2 * smoothstep(0, 0.3, burnt) * smoothstep(life, life - 1.3, age)
    draw: {as: puff, lit: false}
  letters: &letter
    shape: $figure
    bursts: {at: formed, count: grains * amount}
    life: lit - formed + 0.25 + 1.7 * rand() ^ 5
    speed: 0
    forces:
      - gravity: [1.1 * wind * loose, 1.3 * loose, 0]
      - turbulence: {strength: 2.8 * loose, scale: 0.7, flat: true}
      - drag: 1..3
    size: grain * (1 - 0.25 * smoothstep(0.1, 0.5, burnt)) / sqrt(amount)
    # It chars ahead of the flame.
    color:
      over: burnt
      curve: {-0.3: ink, -0.04: color2 * 0.2, 0: color2, 0.03: "mix(color2, white, 0.3)", 0.12: color2, 1.5: color2 * 0.4}
    alpha: smoothstep(life, min(lit - formed + 0.15, life - 0.1), age)
    draw: {as: disc, blend: alpha, intensity: 1 + shine * sheen + 6 * exp(-700 * (burnt - 0.03) ^ 2)}
  embers:
    <<: *letter
    bursts: {at: formed, count: 1500 * amount}
    life: lit - formed + (0.7..2.1)
    size: 0.006 + 0.016 * rand() ^ 8
    color: {over: burnt, curve: {0.1: "mix(color2, white, 0.3)", 1: color2}}
    alpha: smoothstep(0, 0.1, burnt) * smoothstep(life, lit - formed, age)
    draw: {as: {streak: 0.02}, intensity: 8 + 6 * sin(age * (8..20) + id)}
  glints:
    shape: $figure
    bursts: {at: formed - 0.3, count: 70}
    life: hold + 0.6
    speed: 0
    size: 0.08 + 0.55 * rand() ^ 6
    color: mix(color, white, 0.6)
    alpha: exp(-250 * (band + (-0.06..0.06)) ^ 2)
    draw: {as: glint, intensity: 4}
