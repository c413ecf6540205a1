description: Drifting colour, seen through a pentagram
params:
  star: [[0, 2], [1.176, -1.618], [-1.902, 0.618], [1.902, 0.618], [-1.176, -1.618]]
camera: {position: [0, 0.2, 6.5], look_at: [0, 0.2, 0]}
post: {bloom: 0.3}
emitters:
  dust:
    shape: {box: [6, 6, 0]}
    bursts: 150000
    life: 5
    velocity: [0, -0.2..0.2, 0]
    clip: {polygon: $star, rule: evenodd}
    size: 0.008 + 0.025 * rand() ^ 6
    color: hsv(260 + 90 * noise(position.x * 0.7, position.y * 0.7, t * 0.5), 0.8, 1)
  edge:
    shape: {polygon: {points: $star, outline: true}}
    even: true
    rate: 12000
    life: 0.2..0.6
    outward: 0..0.1
    size: 0.015
    color: "#ffe0b0"
    alpha: {over_life: [1, 0]}
