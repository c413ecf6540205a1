description: A comet that flies a figure of eight at even speed
camera: {position: [0, 0, 9], look_at: [0, 0, 0], fov: 32}
post: {bloom: 0.6}
params:
  route:
    path: [[3, 0], [2, 1.3], [0, 0, 1], [-2, -1.3], [-3, 0], [-2, 1.3], [0, 0, -1], [2, -1.3]]
    closed: true
    duration: 2.5
emitters:
  tail:
    position: route
    rate: 20000
    life: 0.3 + 1.9 * rand() ^ 2
    spread: 180
    speed: 0.7 * rand() ^ 3
    forces: [turbulence: {strength: age * 1.5, scale: 0.5}, drag: 2]
    size: 0.01..0.03
    color: {over_life: [white, deepskyblue, blueviolet]}
    alpha: {over_life: [1, 0]}
    draw: {intensity: 1.5}
  head:
    position: route
    rate: 600
    life: 0.1
    speed: 0
    size: {over_life: [0.35, 0.05]}
    color: lightskyblue
    alpha: {over_life: [0.4, 0]}
