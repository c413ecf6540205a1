description: Bars of light that dance to the music, from bass to treble
params:
  color: "#ff2d78"    # of the bass
  color2: "#19c8ff"   # of the treble
  bars: 56
  height: 1
  amount: 1           # of sparks
  mirror: 0.15        # how bright the reflection is
  lap: forever        # for --loop, give the clip's length here too
locals:
  rows: 36
  gap: 12 / bars
  pitch: 0.115 * height
  # Particles are dealt to the bars in turn, and each bar hears an equal share of the octaves from 40 Hz to 15 kHz.
  bar: id % bars
  row: floor((id + 0.5) / bars)
  low: 40 * 375 ^ (bar / bars)
  high: 40 * 375 ^ ((bar + 1) / bars)
  along: (bar + 0.5) / bars
  x: 12 * along - 6
  arch: rows * (0.58 + 0.24 * sin(pi * (0.2 + 0.8 * along)))
  level: arch * audio(low, high, 0.01, 0.16) ^ 0.8
  peak: max(arch * audio(low, high, 0, 0.6) ^ 0.8, level)
  tint: mix(mix(color, color2, smoothstep(along)), "#8040ff", 0.45 * sin(pi * along) ^ 2)
duration: auto
camera: {position: [0, 1.3, 20], look_at: [0, 1.3, 0], frame: [13.6, 7]}
post: {bloom: 0.5}

emitters:
  haze: &row
    bursts: {count: bars}
    life: $lap
    speed: 0
    offset: [x, 0.3 * pitch * level, 0]
    size: [1.6, 1.2 + 1.5 * pitch * level]
    color: tint
    alpha: level / rows
    draw: {intensity: 1 / bars}
  cells: &cells
    <<: *row
    bursts: {count: bars * rows}
    offset: [x, pitch * (row + 0.5), 0]
    size: [0.66 * gap, 0.6 * pitch]
    color: mix(tint, white, 0.3 * smoothstep(level - 3, level, row))
    alpha: clamp(level + 0.6 - row, 0, 1)
    draw: {as: square, intensity: 0.65 + 1.1 * (row / (level + 1)) ^ 2}
  reflection:
    <<: *cells
    offset: [x, -0.05 - 0.6 * pitch * (row + 0.5), 0]
    size: [0.66 * gap, 0.4 * pitch]
    color: tint
    alpha: mirror * clamp(level + 0.6 - row, 0, 1) * exp(-row / 6)
    draw: {as: square}
  peaks:
    <<: *row
    offset: [x, pitch * (peak + 1.4), 0]
    size: [0.66 * gap, 0.025]
    color: mix(tint, white, 0.35)
    alpha: smoothstep(0.3, 3, peak)
    draw: {as: square, intensity: 1.3}
  sparks:
    rate: 1500 * amount
    rules: {start: {top: level}}
    life: (0.7 + 1.5 * rand()) * (top / arch > 0.3 + 0.8 * rand("due"))
    velocity: [0, (0.3 + 1.4 * rand() ^ 2) * height, 0]
    forces: [drag: 0.9]
    offset: ["x + gap * (rand() - 0.5) + 0.25 * age * noise(x, top + age)", pitch * top, 0]
    size: 0.02 + 0.05 * rand() ^ 4
    color: mix(tint, white, 0.25)
    alpha: {over_life: {0: 0, 0.08: 1, 1: 0}}
    draw: {intensity: 3}
