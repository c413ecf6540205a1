description: Flying through stars, and then the jump to light speed
params:
  amount: 1
  tint: "#7fb2ff"
  jump: 2.2     # when the ship leaps, in seconds
  boost: smoothstep(jump - 0.6, jump + 1.2, t) ^ 2
  pace: 25 + 330 * boost
duration: 7
camera:
  position: [0, 0, 0]
  look_at: [0, 0, -1]
  fov: 45 + 14 * boost
  roll: 10 * smoothstep(0, 9, t) + 0.25 * boost * noise(t * 9)
post: {bloom: 0.5}

cues:
  - {effect: starfield, scale: 8, set: {twinkle: 0.2, nebula: 0.8}}

emitters:
  throat:
    bursts: 4
    life: forever
    position: [0, 0, -500]
    speed: 0
    size: (20 + 50 * boost) * 2.4 ^ index
    color: tint
    draw: {intensity: 1.6 * boost * 0.28 ^ index * (1 + 0.15 * noise(t * 7))}
  stars:
    # The first burst fills the way ahead; the rate keeps it full.
    bursts: 2600 * amount
    rate: 2600 / 420 * pace * amount
    position: [0, 0, "if(count > 0, -420 * rand(), -420)"]
    shape: {ring: {radius: 42, width: 80, normal: [0, 0, 1]}}
    life: 18
    rules: {per_second: {position: [0, 0, pace]}}
    events: {when: {test: position.z > 0}, kill: true}
    size: 0.05 + 0.16 * rand() ^ 4
    color: mix(white, tint, rand() ^ 0.5 * (0.4 + 0.6 * boost))
    alpha: smoothstep(-420, -240, position.z)
    draw:
      as: {streak: 0.01 + 0.13 * boost}
      intensity: 2.5 + 1.5 * boost
