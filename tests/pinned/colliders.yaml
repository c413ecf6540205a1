objects:
  floor: {plane: {size: [20, 20]}, position: [0, -1, 0], rotation: [4, 0, 3]}
  crate: {box: [2, 1, 2], rotation: [10, 40 * t, 20]}
  ball: {sphere: 1, position: [0.3 * sin(t * 3), 0, 0]}
  wall: {polygon: {points: [[-1, -1], [1, -1], [0, 0], [1, 1], [-1, 0.5]], depth: 1.5}}
  hills: {terrain: {size: 6, height: 1, octaves: 3, seed: 2, detail: 32}}
  relief: {terrain: {image: blot.png, size: 4, height: 0.5}}
  boulder: {rock: {size: [2, 1, 2], seed: 3, detail: 2}, rotation: [0, 20 * t, 0]}
  wedge: {model: {file: wedge.obj, size: 2}, scale: [1, 0.5, 1.2]}
emitters:
  on_floor: &common
    position: [0, 2, 0]
    shape: {disc: 0.7}
    rate: 40
    life: 3
    velocity: [-0.3..0.3, -2, -0.3..0.3]
    forces: [gravity]
    collide: {with: floor, bounce: 0..0.8, friction: 0.3}
  on_crate: {<<: *common, collide: {with: crate, stick: 0.3, radius: 0.05}}
  on_ball: {<<: *common, collide: {with: ball, scatter: 0.4, die: 0.2}}
  on_wall: {<<: *common, collide: {with: wall, friction: 0.1}}
  on_hills: {<<: *common, collide: {with: hills, bounce: 0, friction: 0.05, radius: 0.03}}
  on_relief: {<<: *common, collide: {with: relief}}
  on_boulder: {<<: *common, collide: {with: boulder, bounce: 0.7}}
  on_wedge: {<<: *common, collide: [{with: wedge, radius: 0.02}, {with: floor, bounce: 0.2}]}
