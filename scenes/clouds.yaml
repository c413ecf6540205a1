description: Sunlit cumulus that forms, drifts and melts away, as in a time lapse
params:
  color: white
  shade: "#8d9cb6"  # of the undersides
  amount: 1
  scale: 1
  wind: 0.3         # m/s, to the right, in a view 16 m wide
locals:
  # Even scatters, which leave no hole in a cloud and no part of the sky bare.
  across: (index + rand("across")) / count
  up: fract(index * 0.382 + 0.25 * rand("up"))
  near: fract(id * 0.57 + 0.3)
duration: 10
loop: true
camera: {position: [0, -5, 30], look_at: [0, 0, 0], frame: {size: [16, 9], fill: true}}
sky: {top: "#0a62c0", horizon: "#b4dcf6", height: 9}
lights:
  sun: {sun: [-0.5, 1, 0.5], color: "#fff3df", intensity: 0.55}
  sky: {ambient: "#c3cbdb"}

emitters:
  # One unseen particle for each cloud. Those low in the picture are far off, so small and slow.
  seeds:
    position: [16 * fract(id * 0.755) - 8 - wind * 3, 7.2 * near ^ 1.2 - 4.2, 4 * near - 2]
    rate: 0.8 * amount
    life: 0.1
    velocity: [wind * (0.35 + near), 0, 0]
    size: scale * (0.95 + 1.1 * near ^ 1.5) * (0.8..1.2)
    events: {when: birth, spawn: billows, count: 22}
    draw: none
  billows:
    # A heap with a flat base, highest in the middle.
    position:
      - parent.size * 4 * (across - 0.5)
      - parent.size * 0.95 * up ^ 1.5 * sin(pi * across) ^ 2
      - parent.size * 0.3 * (rand() - up)
    life: 11 + 5 * sin(pi * across)
    speed: 0
    inherit_velocity: 1
    size: parent.size * (1.15 + 0.85 * sin(pi * across)) * (0.8..1.2) * (0.85 + 0.3 * age / life)
    color: mix(shade, color, smoothstep(-0.15, 0.5, up ^ 1.5 * sin(pi * across) + 0.15 - 0.25 * across))
    alpha: {over_life: {0: 0, 0.3: 0.95, 0.7: 0.95, 1: 0}, ease: smooth}
    draw:
      as: {puff: {softness: 1, detail: 0.85, shading: 0.3, churn: 0.08, erosion: 0.2 + 0.8 * abs(2 * age / life - 1) ^ 3}}
      aspect: 0.62
