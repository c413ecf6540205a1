description: Twinkling stars and a faint band of galaxy
params:
  amount: 1     # of stars
  twinkle: 0.6  # 0 holds them steady
  nebula: 1     # the band's brightness
  tint: "#5a74d8"
  band: -24     # its slope, in degrees
locals:
  # A star fades out just as its copy from the next round of the loop fades in, so that it holds steady.
  presence: smoothstep(0, 4, age) * smoothstep(12, 8, age)
duration: 8
loop: true
prewarm: 12
tick_rate: 2  # nothing moves
camera: {position: [0, 0, 0], look_at: [0, 0, -1], frame: {size: [1.473, 1.473], fill: true}}
post: {bloom: 0.35}

emitters:
  haze:
    rotation: [0, 0, band]
    position: [0, 0, -100]
    shape: {line: {from: [-130, 0, 0], to: [130, 0, 0]}}
    even: true
    rate: 13
    life: 12
    speed: 0
    offset: [0, 6 * gauss("across"), 0]
    size: 28..55
    angle: 0..360
    color: mix(tint, rgb(216, 154, 138), smoothstep(-0.1, 0.6, noise(position.x * 0.025, 3.5)))
    alpha: presence
    draw: {as: {puff: {erosion: 0.4..0.65, detail: 2.2, churn: 0.01, softness: 1}}, blend: add, lit: false, intensity: 0.02 * nebula}
  dust:
    rotation: [0, 0, band]
    position: [0, 0, -100]
    shape: {line: {from: [-130, 0, 0], to: [130, 0, 0]}}
    rate: 4200 * amount * min(nebula, 1)
    life: 12
    speed: 0
    offset: [0, 9 * gauss("across") + 5 * noise(position.x * 0.03), 0]
    color: blackbody(4500..9000)
    alpha: presence
    draw: {as: point, pixels: 1.2, intensity: 0.02 + 0.25 * rand() ^ 5}
  stars:
    position: [0, 0, -100]
    shape: {box: [190, 190, 0]}
    rate: 2100 * amount
    life: 12
    speed: 0
    size: 0.24 + 0.25 * rand("rank") ^ 40
    color: mix(white, blackbody(3200 + 9000 * rand() ^ 1.5), 0.75)
    alpha: presence
    draw:
      intensity: (0.06 + 0.5 * rand("rank") ^ 4 + 7 * rand("rank") ^ 40) * 2 ^ (twinkle * 2.5 * noise(age * (1.5..4), id * 0.731))
