description: A waterfall in a mossy gorge, with spray, mist and a pool
params:
  tint: "#d8ebf8"
  amount: 1
  mist: 1
  fog: true       # or a number: 7 is a thick haze
  red: false      # three coloured lamps; the daylight dims while any is on
  green: false
  blue: false
  orbit: 20       # degrees that the camera swings each way
locals:
  daylight: if(red or green or blue, 0.07, 1)
duration: 10
prewarm: 5
tick_rate: 30
camera:
  position: [0, 2.2, 16]
  look_at: [0, 3.3, 0]
  frame: {size: [17, 12], fill: true}
  orbit: {angle: orbit * sin((t - 7) * tau / 20)}
post: {bloom: 0.1, exposure: 0.2}
sky: {top: "rgb(170, 196, 204) * sqrt(daylight)"}
fog: {density: 0.002 * fog, color: "rgb(120, 156, 165) * sqrt(daylight)"}

lights:
  sky: {ambient: "#a8d0f0", intensity: 0.33 * daylight}
  sun: {sun: [-0.7, 1, 0.42], color: "#ffeccc", intensity: 1.9 * daylight, shadow: true}
  foam: {point: [0, 1.5, 3], color: "#c8f0ff", reach: 3, radius: 3, intensity: 0.4 * daylight}
  red: {point: [-3.5, 1.5, 3.5], color: "#ff2010", reach: 4.5, radius: 2, intensity: 1.5, on: red}
  green: {point: [0, 7.5, 1.5], color: "#20ff40", reach: 3.5, radius: 2, intensity: 1.6, on: green}
  blue: {point: [3.5, 1.5, 3.5], color: "#2050ff", reach: 5.5, radius: 2, intensity: 2, on: blue}

objects:
  pool:
    plane: 80
    scenery: true
    material: {color: "#082a28", reflect: 0.3, ripple: 0.3}
  lip: &wet
    rock: {size: [6, 3, 5], detail: 14}
    position: [0, 5.45, -4]
    scenery: true
    material: {texture: rock, tile: 3, color: "#64686c", moss: 0.2, specular: 0.12, shininess: 70}
  wall: {<<: *wet, rock: [10, 9, 4], position: [0, 1.5, -4.2]}
  ledge: {<<: *wet, rock: {size: [3.6, 4.4, 3.6], detail: 14}, position: [-1.1, 1.2, -1.3]}
  step: {<<: *wet, rock: [3.2, 2.4, 2.6], position: [-1.9, -0.1, 0.2]}
  foot: {<<: *wet, rock: [1.8, 1.4, 1.6], position: [2.9, 0, 0.4]}
  left_top: &mossy
    rock: {size: [5.5, 5, 6], detail: 24}
    position: [-4.2, 6.2, -3.8]
    scenery: true
    material: {texture: rock, tile: 3, color: "#a0a6a4", moss: 0.85}
  left_mid: {<<: *mossy, rock: {size: [5, 6.5, 5], detail: 24}, position: [-5, 2, -2.6]}
  left_low: {<<: *mossy, rock: [4, 2.8, 4], position: [-5.4, 0.2, 0.2]}
  left_far: {<<: *mossy, rock: {size: [8, 14, 8], detail: 24}, position: [-9.3, 4.5, -3]}
  left_near: {<<: *mossy, rock: {size: [6, 5, 6], detail: 14}, position: [-9, 0.4, 1.5]}
  left_end: {<<: *mossy, rock: [10, 20, 14], position: [-15, 3, 0]}
  right_top: {<<: *mossy, rock: {size: [5, 5, 6], detail: 24}, position: [4, 6, -4]}
  right_mid: {<<: *mossy, rock: {size: [4.6, 7, 5], detail: 24}, position: [4.6, 1.6, -2.8]}
  right_low: {<<: *mossy, rock: [3.6, 2.4, 3.5], position: [5.2, 0.1, 0]}
  right_far: {<<: *mossy, rock: {size: [8, 14, 8], detail: 24}, position: [9, 4, -3.6]}
  right_near: {<<: *mossy, rock: {size: [5.5, 4, 6], detail: 14}, position: [8.8, 0.2, 1]}
  right_end: {<<: *mossy, rock: [10, 20, 14], position: [15, 3, -1]}
  left_peak: {<<: *mossy, rock: {size: [16, 26, 10], detail: 14}, position: [-8, 6, -14]}
  right_peak: {<<: *mossy, rock: {size: [16, 26, 10], detail: 14}, position: [9, 5, -16]}
  far_peak: {<<: *mossy, rock: [130, 130, 30], position: [0, 4, -100], material: {texture: rock, tile: 30, color: "#606860", moss: 0.85}}
  stone: {<<: *mossy, rock: [2.4, 1.4, 1.8], position: [-4.2, 0.05, 4.6]}
  pebble: {<<: *mossy, rock: {size: [1, 0.6, 0.9], detail: 10}, position: [-2.7, 0, 5.2]}
  boulder: {<<: *mossy, rock: [1.8, 1.1, 1.6], position: [4.6, 0.05, 5.2]}

emitters:
  foam:
    position: [-0.2, 0.02, 1.3]
    shape: {box: [5, 0, 1]}
    rate: 7 * amount
    life: 2.5..4
    velocity: [0.15 * position.x + (-0.3..0.3), 0, 0.3..1.6]
    forces: [drag: 0.45]
    size: (1.2..1.8) * (1 + 0.25 * age)
    angle: 0..360
    spin: -15..15
    color: tint
    alpha: {over_life: {0: 0, 0.08: 0.95, 0.4: 0.55, 1: 0}}
    draw: {as: {puff: {detail: 1.7, softness: 1, shading: 0, erosion: 0.1 + 0.7 * age / life}}, facing: [0, 1, 0], layer: -2}
  # Soft sheets give the fall its bulk, and bright threads on the same course give it its grain.
  body: &stream
    position:   # noise bunches the water into strands
      - 1.4 * (2 * rand("x") - 1) + 0.2 * noise(rand("x") * 11, t)
      - 7 - 0.25 * (2 * rand("x") - 1) ^ 2 + 0.08 * noise(rand("x") * 6, 3.5)
      - -2.7
    rate: 190 * amount
    life: 2.2
    velocity:
      - 0.25 * noise(position.x * 3, t * 2)
      - 0
      - (2.7..2.9) + 0.5 * noise(position.x * 2.5, t * 3, 7)
    forces: [gravity, drag: 0.3]
    collide:
      - {with: [ledge, step], bounce: 0..0.15, scatter: 0.4, friction: 0.35, radius: 0.08}
      - {with: pool, die: true}
    events:
      - {when: collision, spawn: spray, count: 20, min_speed: 3.5}
      - {when: collision, spawn: froth, chance: 0.24, min_speed: 3.5}
    size: (0.17 + 0.2 * age) * (0.8..1.2)
    color: tint * (0.45 + 0.4 * rand() ^ 0.5)
    alpha: max(0.45 + 0.6 * noise(origin.x * 2.5, (t - age) * 4), 0.05) * min(age * 7, 1) / (1 + 0.5 * age ^ 4)
    draw: {as: {streak: 0.1..0.22}, blend: alpha, lit: true, layer: -1}
  threads:
    <<: *stream
    rate: 5500 * amount
    events: []
    size: 0.008 + 0.014 * rand() ^ 3
    color: tint
    alpha: max(0.27 + 0.8 * noise(origin.x * 6, (t - age) * 9), 0.02) * min(age * 7, 1) / (1 + 0.2 * age ^ 4)
    draw: {as: {streak: 0.03..0.07}, lit: true, layer: -1}
  froth:
    position: [0, 0.1, 0.15]
    life: 0.5..0.9
    spread: 70
    speed: 0.8 + 3.5 * rand() ^ 2
    velocity: [0, 0.4, 0.6]
    forces: [gravity: [0, -4, 0], drag: 1.8]
    size: (0.6..0.9) * (1 + 1.2 * age)
    angle: 0..360
    color: tint * (0.85..1) * (1 - 0.05 * position.y)
    alpha: {over_life: [0, 0.4, 0.3, 0.12, 0]}
    draw: {as: {puff: {detail: 0.6, softness: 1, shading: 0.4, churn: 2}}, soft: 0.25}
  spray:
    shape: {sphere: 0.25}
    life: 0.4..0.9
    spread: 60
    speed: 1 + 4.5 * rand() ^ 2
    velocity: [0, 0, 0.5]
    forces: [gravity, drag: 1]
    size: 0.008 + 0.01 * rand() ^ 4
    color: tint
    alpha: {over_life: [0, 0.7, 0.5, 0.3, 0]}
    draw: {as: {streak: 0.02}, lit: true}
  boil:
    position: [0, 0.15, 0.9]
    shape: {box: [3.6, 0, 0.8]}
    rate: 26 * amount
    life: 0.8..1.4
    velocity: [0.6 * position.x + (-0.8..0.8), 0.4 + 2 * rand() ^ 2, 0.3..1.2]
    forces: [gravity: [0, -1, 0], drag: 1.5]
    size: (1..1.5) * (1 + 0.6 * age)
    angle: 0..360
    color: tint
    alpha: {over_life: [0, 0.6, 0.4, 0.15, 0]}
    draw: {as: {puff: {detail: 0.85, softness: 1, shading: 0.35, churn: 2}}, soft: 0.15}
  mist:
    position: [0, 0.3 + 3 * rand() ^ 4, 0.6]
    shape: {box: [4, 0, 1]}
    rate: 6 * mist
    life: 3..4
    velocity: [position.x * (0.5..1.5), 0..0.5, 0..1.5]
    forces: [wind: [0.3, 0.35, 0.3]]
    size: (2.6..3.6) * (1 + 0.22 * age)
    angle: 0..360
    color: tint
    alpha: 0.14 * smoothstep(0, 1, age) * (1 - age / life) / (1 + 0.4 * position.y)
    draw: {as: {puff: {detail: 0.4, softness: 1, shading: 0.2}}}
