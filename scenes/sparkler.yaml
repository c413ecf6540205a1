description: The burning tip of a sparkler, with sparks that fork into stars
params:
  color: "#ffb45a"
  amount: 1
  size: 1
  tip: [0, 0, 0]   # where it burns; a path or a track makes it write
duration: 4
loop: true
prewarm: 1
camera: {position: [0, 0, 6], look_at: [0, 0, 0], frame: 2.8}
post: {bloom: 0.45}

emitters:
  rays:
    position: tip
    rate: 750 * amount * (1 + 0.7 * noise(t * 9))
    life: 0.08..0.26
    spread: 180
    speed: size * (3.5..8)
    forces: [gravity: [0, -2.5 * size, 0], drag: 3]
    size: size * (0.002..0.005)
    color: color
    alpha: 0.4 + 0.6 * age / life
    events: {when: death, spawn: forks, count: 5..10, chance: 0.6}
    draw: {as: {ribbon: {length: 0.13, taper: 0.5, tail: "color * [1, 0.6, 0.35]"}}, intensity: 2..5}
  forks: &fork
    life: 0.05..0.12
    spread: 180
    speed: size * (1.4..4.2)
    inherit_velocity: 0.25
    forces: [drag: 9]
    size: 0.0035 * size
    color: mix(color, white, 0.3 - 0.3 * age / life)
    alpha: 1 - (age / life) ^ 2
    events: {when: {age: 0.05}, spawn: twigs, count: 4, chance: 0.15}
    draw: {as: {ribbon: {length: 0.1, taper: 0.3, fade: 0.5}}, intensity: 4}
  twigs: {<<: *fork, life: 0.04..0.08, speed: size * (0.6..1.6), events: []}
  cinders:
    position: tip
    rate: 50 * amount
    life: 0.4..0.9
    spread: 180
    speed: size * (0.3..1.8)
    forces: [gravity: [0, -3 * size, 0], drag: 1.5]
    size: 0.007 * size
    color: color * [1, 0.7, 0.5]
    alpha: 1 - age / life
    draw: {as: {streak: 0.04}, intensity: 4}
  core:
    position: tip
    rate: 60
    life: 0.08
    spread: 180
    speed: 0.4 * size
    size: size * (0.18..0.5)
    angle: 0..360
    color: mix(color, white, 0.4)
    alpha: {over_life: [0, 1, 0]}
    draw: {as: {glint: {rays: 7, width: 0.02, core: 0.5}}, intensity: 4}
