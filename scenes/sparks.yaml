description: A spray of hot metal sparks, as from a grinder
params:
  amount: 1
  heading: 35   # degrees above the horizontal
camera: {position: [0, 0.5, 5], look_at: [0, 0.5, 0], fov: 30}
post: {bloom: 0.5}

emitters:
  core:
    position: &wheel [-1.7, 0, 0]
    rate: 90
    life: 0.12
    speed: 0..1.5
    heading: heading
    size: 0.12..0.3
    color: blackbody(3000)
    alpha: {over_life: [0, 1, 0]}
    draw: {intensity: 2.5}
  sparks:
    position: *wheel
    rate: 4000 * amount * (1 + 0.7 * noise(t * 7))
    life: 0.15 + 1.2 * rand("mass") ^ 3
    direction: [cos(radians(heading)), sin(radians(heading)), 0]
    spread: 3 + 30 * rand() ^ 4
    speed: 4..9.5
    forces: [gravity: [0, -7, 0], drag: 1.2..2.4]
    size: [0.004 + 0.005 * rand("mass") + speed / 55, 0.006 + 0.006 * rand("mass")]
    angle: degrees(atan2(velocity.y, velocity.x))
    color: blackbody(3100 - 1700 * age / life)
    alpha: (1 - age / life) ^ 1.3
    draw: {intensity: 1 + 9 * rand("mass") ^ 2}
