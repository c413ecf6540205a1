description: An explosion on the ground, with a skirt of dust and flying debris
params:
  color: blackbody(2400)
  amount: 1     # of fuel
  scale: 1
  wind: 0.4     # m/s, to the right
  dust: "#7c6a56"
  debris: 1
  haze: 0       # 1 makes footage shimmer
  detail: 1     # the time goes with its third power
duration: 5
camera: {position: [0, 3, 32], look_at: [0, 4.9, 0], frame: [15, 12.6]}
post: {bloom: 0.1}
lights:
  sky: {ambient: "#c8d4e8", intensity: 0.6}
  sun: {sun: [-0.9, 1, 0.35], color: "#fff4e0", intensity: 1.6, shadow: true}
objects:
  ground: {plane: {}, catch_shadow: true, material: {color: "#504840"}}

gases:
  air:
    box: scale * [17, 13.5, 13]
    position: scale * [wind * 1.5, 6.5, 0]
    cells: round(154 * detail)
    steps: 30
    buoyancy: 5.5 * scale
    swirl: 1.5 * exp(-0.6 * t)
    disturbance: 1.8 + 4 * exp(-1.5 * t)
    eddies: 0.7 + 3 * exp(-0.7 * t)
    burn: 2
    cooling: 2.2
    soot: 1
    expansion: 0.9
    fade: 0.2 + 2.4 * smoothstep(2, 5.1, t)
    forces: [wind: [wind * scale, 0, 0]]
    collide: ground
    draw:
      haze: $haze
      density: (7 + 5 * smoothstep(0.8, 2, t)) / scale
      edge: 0.06
      light: 0.5
      soot: {over_time: {0.7: "#0c0b0a", 2.4: "#38322e"}}    # as a camera's exposure recovers
      fire: $color
      flame: 0
      glow: 7

emitters:
  fuel:
    position: [0, 0.4 * scale, 0]
    shape: {sphere: 0.35 * scale}
    bursts: {at: 0.07, count: 420}
    life: 0.05..0.3
    spread: 65
    speed: scale * amount ^ 0.33 * (3..20) * (1 + 0.9 * noise(position / scale * 4))
    forces: [drag: 5]
    size: scale * (0.15..0.4)
    feed: {fuel: 1..3, heat: 1.2}
    draw: none
  skirt:
    shape: {ring: 0.9 * scale}
    position: [0, 0.2 * scale, 0]
    bursts: {at: 0.07, count: 900}
    life: 0.1..0.6
    outward: scale * (3..17) * (1 + 0.7 * noise(position / scale * 2))
    speed: scale * 5 * rand() ^ 3
    forces: [drag: 4]
    size: scale * (0.1..0.3)
    color: $dust
    feed: {smoke: 0.55 * (1 - 0.6 * age / life), push: 0.5}
    draw: none
  trails:
    position: [0, 0.4 * scale, 0]
    bursts: {at: 0.07, count: 26 * debris}
    life: 0.4..1
    spread: 68
    speed: scale * (13..22)
    forces: [gravity: [0, -9.8 * scale, 0], drag: 2]
    size: scale * (0.14..0.24)
    color: $dust
    feed: {fuel: 0.7 * (1 - age / life) ^ 2, heat: 1 - age / life, smoke: 0.5 * (1 - age / life), push: 0.5}
    draw: none
  earth:
    position: [0, 0.3 * scale, 0]
    shape: {disc: 0.5 * scale}
    bursts: {at: 0.07, count: 4000 * debris}
    life: 2.8
    spread: 62
    speed: scale * (4 + 22 * rand() ^ 1.5)
    forces: [gravity: [0, -9.8 * scale, 0], drag: 0.9..2.2]
    size: scale * (0.012 + 0.05 * rand() ^ 8)
    color: dust * (0.15..0.5)
    draw: {as: disc, lit: true}
  stones:
    position: [0, 0.3 * scale, 0]
    bursts: {at: 0.07, count: 70 * debris}
    life: 3..4.5
    spread: 65
    speed: scale * (6..16)
    forces: [gravity: [0, -9.8 * scale, 0], drag: 0.35]
    collide: {with: ground, bounce: 0.25, friction: 0.6, radius: 0.03 * scale}
    size: scale * (0.06 + 0.18 * rand() ^ 3)
    color: dust * 0.5
    alpha: smoothstep(1, 0.85, age / life)
    draw: {as: {model: {of: {rock: {size: [1, 0.6, 0.8], detail: 5}}, tumble: 700 / (1 + 0.3 * age ^ 2) ^ 0.5}}}
  sparks:
    position: [0, 0.4 * scale, 0]
    bursts: {at: 0.07, count: 400 * debris}
    life: 0.3 + 2.2 * rand() ^ 3
    spread: 80
    speed: scale * (8 + 26 * rand() ^ 2)
    forces: [gravity: [0, -7 * scale, 0], flow: {drag: 1.5..3}]
    size: scale * (0.008 + 0.025 * rand() ^ 4)
    color: mix(color, blackbody(1400), age / life)
    alpha: 1 - (age / life) ^ 2
    draw: {as: {streak: 0.03}, intensity: 6 + 5 * noise(age * 12 + id)}
