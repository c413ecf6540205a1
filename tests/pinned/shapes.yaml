params:
  star: [[0, 2], [1.176, -1.618], [-1.902, 0.618], [1.902, 0.618], [-1.176, -1.618]]
emitters:
  point: &common {rate: 40, life: 2, spread: 70, speed: 0..1, outward: 0.5, rotation: [10, 40 * t, 0], color: source, shape: point}
  line: {<<: *common, shape: {line: {from: [-1, 0, 0], to: [2, 1, 3]}}, heading: 30}
  box: {<<: *common, shape: {box: [1, 2, 3]}, flat: true}
  box_surface: {<<: *common, shape: {box: {size: [1, 2, 3], surface: true}}}
  disc: {<<: *common, shape: {disc: {radius: 2, normal: [1, 1, 0]}}}
  ring: {<<: *common, shape: {ring: {radius: 2, width: 0.3}}}
  sphere: {<<: *common, shape: {sphere: 1.5}}
  shell: {<<: *common, shape: {sphere: {radius: 1, surface: true}}, even: true, bursts: [{at: 0.2, count: 30, every: 0.7}]}
  cone: {<<: *common, shape: {cone: {radius: 1, height: 2}}}
  cone_surface: {<<: *common, shape: {cone: {radius: 1, height: 2, surface: true}}}
  polygon: {<<: *common, shape: {polygon: {points: $star, rule: evenodd}}}
  outline: {<<: *common, shape: {polygon: {points: $star, outline: true}}}
  path: {<<: *common, shape: {path: {points: $star, smooth: true, closed: true}}}
  model: {<<: *common, shape: {model: {file: wedge.obj, size: 2}}}
  volume: {<<: *common, shape: {model: {file: wedge.obj, volume: true}}}
  image: {<<: *common, shape: {image: {file: blot.png, width: 3, depth: 0.2}}}
  image_outline: {<<: *common, shape: {image: {file: blot.png, outline: true, random: true}}}
  morphed: {<<: *common, target: [{ring: 2, by: 1}, {sphere: 1, by: 2, color: red}], color: source}
  gathered: {<<: *common, target: {ring: 2, by: 2, over: 1.5}, color: abs(target) / 2}
  clipped: {<<: *common, shape: {box: [4, 4, 0]}, clip: {polygon: $star, rule: nonzero, keep: outside}}
  walked: {<<: *common, position: [sin(t * 2), t, 0], rate_per_distance: 20, inherit_velocity: 0.5, max_alive: 70}
  topped_up: {<<: *common, rate: 0, life: 0.2..1, min_alive: 20, start: 0.3, stop: 2.5}
