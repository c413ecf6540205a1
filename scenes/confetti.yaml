description: Cannons of confetti and streamers that flutter down through the frame
params:
  colors: ["#ff3d71", "#ffc531", "#19c8e6", "#7c5cff", "#2fdc8a", white]
  amount: 1
  size: 1
  wind: 0       # m/s, to the right
  gloss: 0.6    # 0 is paper, 4 is foil
  streamers: 1
locals:
  dye: {pick: $colors}
  # Two cannons stand at the corners of a tall frame, and two at those of a wide one.
  side: index % 2 * 2 - 1
  outer: floor(index / 2) % 2
duration: 9
camera: {position: [0, 0, 10], look_at: [0, 0, 0], frame: [3.3, 6], shutter: 50}
lights:
  # Mostly ambient, so that brand colours stay true as the pieces turn.
  room: {ambient: white, intensity: 0.8}
  key: {sun: [-0.4, 0.6, 1], intensity: 0.25}

emitters:
  paper: &cannon
    position: [side * (1.9 + 3.6 * outer), -3.9, -1.5..1.5]
    bursts: [{at: 0.1, count: 520 * amount}, {at: 0.17, count: 260 * amount}, {at: 0.6, count: 380 * amount}]
    life: 8.2
    direction: [-side * (0.22 + 0.08 * outer), 1, 0]
    spread: 24
    speed: 8 + 26 * rand() ^ 0.65
    forces:
      - gravity: [0, -3.2 * (1.15 + 0.45 * rand("weight") + 0.05 * age), 0]
      - drag: 3.2
      - wind: [wind, 0, 0]
      - turbulence: {strength: 1.2, scale: 2, octaves: 1}
      - flutter: {distance: 0.04..0.2, frequency: 0.5..1.2}
    size: ["size * (0.055..0.08)", "size * (0.085..0.14)"]
    color: dye
    alpha: smoothstep(life, life - 0.5, age)
    draw: {as: {card: {tumble: 250..750, gloss: gloss, back: dye * 0.92}}}
  dots:
    <<: *cannon
    bursts: [{at: 0.13, count: 300 * amount}, {at: 0.64, count: 200 * amount}]
    size: size * (0.04..0.07)
    draw: {as: {card: {outline: disc, tumble: 300..900, gloss: gloss * 3, back: dye * 0.92}}}
  streamers:
    <<: *cannon
    bursts: [{at: 0.1, count: 16 * amount * streamers}, {at: 0.6, count: 8 * amount * streamers}]
    speed: 22..32
    forces:
      - gravity: [0, -5.2..-6, 0]
      - drag: 3
      - wind: [wind, 0, 0]
      - turbulence: {strength: 2.5, scale: 1.5, octaves: 1}
    offset: size * 0.07 * [sin(age * 27 + id), 0, cos(age * 27 + id)]
    size: size * 0.05
    draw: {as: {ribbon: {length: "min(0.03 + 0.12 * age ^ 3, 0.6)", taper: 0.3, fade: 0}}, blend: alpha}
  near:         # a few pieces pass close to the lens, which gives depth
    <<: *cannon
    position: [side * (1 + 2 * outer), -2.6, 4..5]
    bursts: [{at: 0.15, count: 36 * amount}]
    spread: 18
    speed: 9..19
