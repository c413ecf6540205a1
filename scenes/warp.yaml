description: Flying through stars, with a jump to light speed and back
params:
  amount: 1
  tint: "#7fb2ff"
  jump: 1.8     # when the ship leaps, in seconds
  drop: 7       # when it falls back
locals:
  boost: (smoothstep(jump - 0.6, jump + 1.2, t % 8) * smoothstep(drop + 0.8, drop - 0.8, t % 8)) ^ 2
  pace: 25 + 330 * boost
duration: 8
loop: true
prewarm: 8    # one round fills the way ahead
camera:
  position: [0, 0, 0]
  look_at: [0, 0, -1]
  frame: 2 * tan(radians(22.5 + 7 * boost))   # 45 degrees across the short side, and wider at speed
  roll: -4 * cos(t * tau / 8) + 0.25 * boost * noise(t * 9)
post: {bloom: 0.5}

cues:
  - {effect: starfield, scale: 8, set: {twinkle: 0.2, nebula: 0.8}}

emitters:
  throat:
    bursts: {count: 4, every: 8}
    life: 8
    position: [0, 0, -500]
    speed: 0
    size: (20 + 50 * boost) * 2.4 ^ index
    color: tint
    draw: {intensity: 1.6 * boost * 0.28 ^ index * (1 + 0.15 * noise(t * 7))}
  stars:
    rate: 2600 / 420 * pace * amount
    position: [0, 0, -420]
    shape: {ring: {radius: 42, width: 80, normal: [0, 0, 1]}}
    life: 17
    rules: {per_second: {position: [0, 0, pace]}}
    events: {when: {test: position.z > 0}, kill: true}
    size: 0.05 + 0.16 * rand() ^ 4
    color: mix(white, tint, rand() ^ 0.5 * (0.4 + 0.6 * boost))
    alpha: smoothstep(-420, -240, position.z)
    draw:
      as: {streak: 0.01 + 0.13 * boost}
      intensity: 2.5 + 1.5 * boost
