duration: 5
camera: {position: [0, 3, 12], look_at: [0, 3, 0], fov: 40}
post: {bloom: 0.3}
objects:
  floor: {plane: {size: [60, 60]}, visible: false}
emitters:
  willow:                          # thin tails that cool from gold to red
    position: [-3.6, 4.8, 0]
    bursts: [{at: 0, count: 500, every: 2.5}]
    life: 1.8..2.5
    spread: 180
    speed: 4.2..5
    forces: [{gravity: [0, -1.6, 0]}, {drag: 2}]
    size: 0.02
    color: "#ffd9a0"
    alpha: {over_life: {0: 0, 0.1: 1, 0.5: 0.8, 1: 0}}
    draw: {as: {ribbon: {length: 0.7..1.2, tail: "#ff4a10"}}, intensity: 1.5}
  wisps:                           # wide trails that wind upward
    position: [3.6, 0.3, 0]
    rate: 3
    life: 3
    velocity: [0, 1.8, 0]
    offset: ["1.6 * sin(age * 4 + id * 2.4)", 0, "1.6 * cos(age * 4 + id * 2.4)"]
    size: 0.2..0.35
    color: "#b0f4ff"
    alpha: {over_life: [0, 1, 1, 1, 0]}
    draw: {as: {ribbon: {length: 1, tail: "#6a30ff"}}, intensity: 1.5}
  sparks:                          # trails that follow each bounce
    position: [-1, 1.5, 2]
    rate: 8
    life: 2.5
    spread: 50
    speed: 2..3.5
    forces: [{gravity: [0, -9.81, 0]}]
    collide: [{with: floor, bounce: 0.65}]
    size: 0.05
    color: "#d8ffd0"
    alpha: {over_life: [1, 1, 0]}
    draw: {as: {ribbon: {length: 0.6, tail: "#10c070"}}}
